extends Control

var edges := 0
var events := 0
var steps := 0
var work_ms := 0


func _input(_event: InputEvent) -> void:
	events += 1


func _process(_delta: float) -> void:
	_count_edges()


func _physics_process(_delta: float) -> void:
	_count_edges()
	steps += 1
	OS.delay_msec(work_ms)


func _count_edges() -> void:
	for action: String in ["ui_accept", "ui_right"]:
		edges += int(Input.is_action_just_pressed(action) or Input.is_action_just_released(action))
