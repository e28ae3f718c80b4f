class_name SceneRunner
extends RefCounted
## Drives a scene with frames and input, also in a headless engine. Get one from `scene_runner(packed)`.
##
## Positions are in the coordinates of the root viewport. Whatever is still held is released when the runner goes away.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const Run := preload("runtime/run.gd")

## The root of the scene.
var scene: Node
var _devices: Variant = Run.module(&"input_devices").new()


func _init(root: Node) -> void:
	scene = root


func simulate_frames(count := 1) -> Signal:
	return Run.module(&"wait").process_frames(count)


func simulate_seconds(duration: float) -> Signal:
	return Run.module(&"wait").seconds(duration)


## Sets [member Engine.time_scale] until the test ends.
func set_time_factor(factor: float) -> void:
	Run.module(&"stepping").set_time_factor(factor)


func find_child(pattern: String) -> Node:
	return scene.find_child(pattern, true, false)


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


## Sends any other event, such as one of a joypad, as it is.
func simulate_event(event: InputEvent) -> void:
	_devices.send(event)
