class_name SceneRunner
extends RefCounted
## Drives a scene with frames and input, also in a headless engine. Get one from `scene_runner(packed)`.
##
## Positions are in the coordinates of the root viewport. Whatever is still held is released when the runner goes away.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const Run := preload("runtime/run.gd")

## The root of the scene that the runner began with. A scene change frees it.
var scene: Node
## [member scene] while that is in the tree, and then the scene that took its place. Null in the middle of a change.
var current_scene: Node:
	get:
		return scene if is_instance_valid(scene) and scene.is_inside_tree() else Run.tree().current_scene
var _devices: Variant = Run.module(&"input_devices").new()
var _last_scene_id: int


## A `root` that has no parent becomes the tree's current scene, and is freed when the test ends.
func _init(root: Node) -> void:
	scene = root
	if root == null:
		Run.fail("scene_runner needs a scene; to drive the project's main scene, put `## @main_scene` above the test")
		return
	_last_scene_id = root.get_instance_id()
	if root.get_parent() == null:
		Run.module(&"scene_flow").enter(root)


## Resumes when [member current_scene] is no longer the scene that the runner began with, or that this last waited for.
func wait_for_scene_change(timeout_ms := 2000) -> Signal:
	var failure := "timed out after %d ms: the scene did not change" % timeout_ms
	var verdict := func(has_changed: bool) -> String: return "" if has_changed else failure
	return Run.module(&"wait").until(_notice_new_scene, timeout_ms, verdict)


## Runs `count` frames, and gives `mean_ms`, `median_ms`, `p95_ms`, `p99_ms`, `min_ms` and `max_ms` of their work.
func measure_frames(count := 120, label := "") -> Signal:
	return Run.module(&"bench").measure_frames(count, label)


func simulate_frames(count := 1) -> Signal:
	return Run.module(&"wait").process_frames(count)


func simulate_seconds(duration: float) -> Signal:
	return Run.module(&"wait").seconds(duration)


## Sets [member Engine.time_scale] until the test ends.
func set_time_factor(factor: float) -> void:
	Run.module(&"stepping").set_time_factor(factor)


func find_child(pattern: String) -> Node:
	return current_scene.find_child(pattern, true, false) if current_scene else null


## Down only. `modifiers` combines `KEY_MASK_CTRL`, `_SHIFT`, `_ALT` and `_META`.
func simulate_key_pressed(key: int, modifiers := 0) -> void:
	_devices.key(key, modifiers, true)


func simulate_key_released(key: int) -> void:
	_devices.key(key, 0, false)


## Down and up.
func simulate_key_stroke(key: int, modifiers := 0) -> void:
	_devices.key(key, modifiers, true)
	_devices.key(key, modifiers, false)


## A key stroke for each character.
func simulate_text(text: String) -> void:
	_devices.type(text)


func simulate_action_pressed(action: StringName, strength := 1.0) -> void:
	_devices.action(action, strength, true)


func simulate_action_released(action: StringName) -> void:
	_devices.action(action, 0.0, false)


func simulate_mouse_move(position: Vector2) -> void:
	_devices.move_mouse(position)


func simulate_mouse_move_relative(offset: Vector2) -> void:
	_devices.move_mouse_by(offset)


## Down only.
func simulate_mouse_button_pressed(button: int, position := Vector2.ZERO, double_click := false) -> void:
	_devices.mouse_button(button, position, true, double_click)


func simulate_mouse_button_released(button: int, position := Vector2.ZERO) -> void:
	_devices.mouse_button(button, position, false, false)


## Hover, down and up.
func simulate_click(position: Vector2, button: int = MOUSE_BUTTON_LEFT) -> void:
	_devices.click(position, button)


## Clicks the centre of `control` once containers have laid it out.
func simulate_click_control(control: Control) -> Signal:
	return _devices.click_control(control)


func simulate_touch_pressed(index: int, position: Vector2) -> void:
	_devices.touch(index, position, true)


func simulate_touch_drag(index: int, position: Vector2) -> void:
	_devices.drag(index, position)


func simulate_touch_released(index: int, position: Vector2) -> void:
	_devices.touch(index, position, false)


## Down only.
func simulate_joy_button_pressed(button: int, device := 0) -> void:
	_devices.joy_button(button, device, true)


func simulate_joy_button_released(button: int, device := 0) -> void:
	_devices.joy_button(button, device, false)


## Down and up.
func simulate_joy_button_stroke(button: int, device := 0) -> void:
	_devices.joy_button(button, device, true)
	_devices.joy_button(button, device, false)


## Holds a trigger, or one axis of a stick, at `value`.
func simulate_joy_axis(axis: int, value: float, device := 0) -> void:
	_devices.joy_axis(axis, value, device)


## Holds the stick there. `Vector2.ZERO` lets go.
func simulate_left_stick(direction: Vector2, device := 0) -> void:
	_devices.joy_axis(JOY_AXIS_LEFT_X, direction.x, device)
	_devices.joy_axis(JOY_AXIS_LEFT_Y, direction.y, device)


func simulate_right_stick(direction: Vector2, device := 0) -> void:
	_devices.joy_axis(JOY_AXIS_RIGHT_X, direction.x, device)
	_devices.joy_axis(JOY_AXIS_RIGHT_Y, direction.y, device)


## Sends any other event as it is.
func simulate_event(event: InputEvent) -> void:
	_devices.send(event)


func _notice_new_scene() -> bool:
	if current_scene == null or current_scene.get_instance_id() == _last_scene_id:
		return false
	_last_scene_id = current_scene.get_instance_id()
	return true
