extends Node
## Counts the steps that nodes have really made, and ends the waits that are due.
##
## The tree's frame signals come before nodes are stepped, so counting them would be one step off.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const LAST := 0x7FFFFFFF

static var process_steps := 0
static var physics_steps := 0
## Seconds of process steps, with and without `Engine.time_scale`.
static var game_time := 0.0
static var unscaled_time := 0.0
static var _node: Node


static func ensure_running() -> void:
	if is_instance_valid(_node):
		return
	_node = Run.module(&"clock").new()
	if Run.worker:
		Run.worker.add_child(_node, false, INTERNAL_MODE_BACK)
	else:
		Run.tree().root.add_child.call_deferred(_node, false, INTERNAL_MODE_BACK)


static func settle(physics: bool) -> void:
	for wait: Variant in Run.waits.duplicate():
		if wait.physics == physics:
			wait.end_if_due()


func _ready() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	process_priority = LAST
	process_physics_priority = LAST
	get_tree().process_frame.connect(_on_process_frame)


func _process(delta: float) -> void:
	process_steps += 1
	game_time += delta
	unscaled_time += delta / Engine.time_scale if Engine.time_scale > 0.0 else 1.0 / 60.0


func _physics_process(_delta: float) -> void:
	physics_steps += 1
	if Run.waits:
		settle.call_deferred(true)


func _on_process_frame() -> void:
	settle(false)
