@tool
extends RefCounted
## The worker's view of the frame loop.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

## `process` or `physics`.
signal ticked(tick: String)
signal flushed

## Deferred calls may defer further calls.
const DEFERRED_DEPTH: int = 3


func _init(tree: SceneTree) -> void:
	tree.process_frame.connect(ticked.emit.bind("process"))
	tree.physics_frame.connect(ticked.emit.bind("physics"))


## Lets pending deferred calls run, within the current frame.
func drain() -> void:
	for _round: int in DEFERRED_DEPTH:
		flushed.emit.call_deferred()
		await flushed


## Moves on by `count` process frames without the sleep that paces a headless engine.
func skip(count: int) -> void:
	var sleep_usec: int = OS.low_processor_usage_mode_sleep_usec
	var max_fps: int = Engine.max_fps
	OS.low_processor_usage_mode_sleep_usec = 0
	Engine.max_fps = 0
	var target: int = Engine.get_process_frames() + count
	while Engine.get_process_frames() < target or Engine.is_in_physics_frame():
		await ticked
	# Unless the project chose other values meanwhile.
	if OS.low_processor_usage_mode_sleep_usec == 0:
		OS.low_processor_usage_mode_sleep_usec = sleep_usec
	if Engine.max_fps == 0:
		Engine.max_fps = max_fps


## Moves on to the process frame after the next physics step.
func pass_physics_step() -> void:
	while await ticked != "physics":
		pass
	await skip(1)
