extends Control

@onready var was_current := get_tree().current_scene == self


func _ready() -> void:
	$Play.pressed.connect(get_tree().change_scene_to_file.bind("res://level.tscn"))
