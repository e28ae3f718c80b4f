extends RefCounted
## The input methods of the scene runner of gdUnit4, which return the runner.
##
## Events have only the fields that gdUnit4 sets, because tests compare them with hand-made ones.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const EMULATES_MOUSE := "input_devices/pointing/emulate_mouse_from_touch"

var _root: Node
var _devices: Variant = Run.module(&"input_devices").new()
## Each event inherits the modifiers of the one before.
var _last: InputEvent
var _mouse := Vector2.ZERO
var _touches: Dictionary[int, Vector2] = {}


func _init(root: Node) -> void:
	_root = root


func simulate_action_press(action: String, event_index := -1) -> Variant:
	return _action(action, event_index, true)


func simulate_action_released(action: String, event_index := -1) -> Variant:
	return _action(action, event_index, false)


## Down and up, as are the other `_pressed` methods.
func simulate_action_pressed(action: String, event_index := -1) -> Variant:
	return simulate_action_press(action, event_index).simulate_action_released(action, event_index)


func simulate_key_press(key: int, shift := false, ctrl := false) -> Variant:
	return _key(key, shift, ctrl, true)


func simulate_key_released(key: int, shift := false, ctrl := false) -> Variant:
	return _key(key, shift, ctrl, false)


## The key is down for a frame.
func simulate_key_pressed(key: int, shift := false, ctrl := false) -> Variant:
	simulate_key_press(key, shift, ctrl)
	await Run.tree().process_frame
	return simulate_key_released(key, shift, ctrl)


func get_mouse_position() -> Vector2:
	return _mouse


func get_global_mouse_position() -> Vector2:
	return Run.tree().root.get_mouse_position()


func set_mouse_position(position: Vector2) -> Variant:
	return _move_mouse(position, Vector2.ZERO)


func simulate_mouse_move(position: Vector2) -> Variant:
	return _move_mouse(position, position - _mouse)


func simulate_mouse_move_absolute(position: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR) -> Variant:
	return await _glide(simulate_mouse_move, _mouse, position, seconds, transition)


func simulate_mouse_move_relative(offset: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR) -> Variant:
	return await simulate_mouse_move_absolute(_mouse + offset, seconds, transition)


func simulate_mouse_button_press(button: int, double_click := false) -> Variant:
	return _mouse_button(button, double_click, true)


func simulate_mouse_button_released(button: int) -> Variant:
	return _mouse_button(button, false, false)


func simulate_mouse_button_pressed(button: int, double_click := false) -> Variant:
	return simulate_mouse_button_press(button, double_click).simulate_mouse_button_released(button)


func get_screen_touch_drag_position(index: int) -> Vector2:
	return _touches.get(index, Vector2.ZERO)


func simulate_screen_touch_press(index: int, position: Vector2, double_tap := false) -> Variant:
	_touches[index] = position
	if ProjectSettings.get_setting(EMULATES_MOUSE, true):
		set_mouse_position(position).simulate_mouse_button_press(MOUSE_BUTTON_LEFT)
	return _touch(index, double_tap, true)


func simulate_screen_touch_release(index: int, double_tap := false) -> Variant:
	if ProjectSettings.get_setting(EMULATES_MOUSE, true):
		simulate_mouse_button_released(MOUSE_BUTTON_LEFT)
	return _touch(index, double_tap, false)


func simulate_screen_touch_pressed(index: int, position: Vector2, double_tap := false) -> Variant:
	return simulate_screen_touch_press(index, position, double_tap).simulate_screen_touch_release(index)


func simulate_screen_touch_drag(index: int, position: Vector2) -> Variant:
	# gdUnit4 points this step backwards.
	return _drag(position, index, _touches.get(index, position) - position)


func simulate_screen_touch_drag_absolute(
	index: int, position: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR
) -> Variant:
	var step := func(reached: Vector2) -> void: _drag(reached, index, reached - _touches[index])
	await _glide(step, _touches[index], position, seconds, transition)
	simulate_screen_touch_release(index)
	await Run.tree().process_frame
	return self


func simulate_screen_touch_drag_relative(
	index: int, offset: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR
) -> Variant:
	return await simulate_screen_touch_drag_absolute(index, _touches[index] + offset, seconds, transition)


func simulate_screen_touch_drag_drop(
	index: int, from: Vector2, to: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR
) -> Variant:
	simulate_screen_touch_press(index, from)
	return await simulate_screen_touch_drag_absolute(index, to, seconds, transition)


func _glide(move: Callable, from: Vector2, to: Vector2, seconds: float, transition: Tween.TransitionType) -> Variant:
	var tween := Run.tree().create_tween()
	tween.tween_method(move, from, to, seconds).set_trans(transition)
	await tween.finished
	await Run.tree().process_frame
	return self


func _action(action: String, event_index: int, pressed: bool) -> Variant:
	var event := InputEventAction.new()
	event.action = action
	event.event_index = event_index
	_devices.press_or_release(["action", action], event, pressed)
	return _hand_to_root(event)


func _key(key: int, shift: bool, ctrl: bool, pressed: bool) -> Variant:
	var event := InputEventKey.new()
	event.keycode = key as Key
	event.physical_keycode = key as Key
	event.unicode = key
	event.alt_pressed = key == KEY_ALT
	event.shift_pressed = shift or key == KEY_SHIFT
	event.ctrl_pressed = ctrl or key == KEY_CTRL
	_devices.press_or_release(["key", key], _with_modifiers(event), pressed)
	return _hand_to_root(event)


func _move_mouse(position: Vector2, relative: Vector2) -> Variant:
	var event := InputEventMouseMotion.new()
	_mouse = position
	_devices.point(event, position)
	event.global_position = get_global_mouse_position()
	event.relative = relative
	event.button_mask = Input.get_mouse_button_mask()
	_devices.send(_with_modifiers(event))
	return _hand_to_root(event)


func _mouse_button(button: int, double_click: bool, pressed: bool) -> Variant:
	var event := InputEventMouseButton.new()
	var bit := 1 << (button - 1)
	_devices.point(event, _mouse)
	event.global_position = Vector2.ZERO
	event.button_index = button as MouseButton
	event.double_click = double_click
	event.button_mask = Input.get_mouse_button_mask() | bit if pressed else Input.get_mouse_button_mask() & ~bit
	_devices.press_or_release(["mouse", button], _with_modifiers(event), pressed)
	return _hand_to_root(event)


func _touch(index: int, double_tap: bool, pressed: bool) -> Variant:
	var event := InputEventScreenTouch.new()
	event.index = index
	event.position = get_screen_touch_drag_position(index)
	event.double_tap = double_tap
	event.pressed = pressed
	_root.get_viewport().push_input(event)
	return self


func _drag(position: Vector2, index: int, relative: Vector2) -> Variant:
	if ProjectSettings.get_setting(EMULATES_MOUSE, true):
		simulate_mouse_move(position)
	var event := InputEventScreenDrag.new()
	event.index = index
	event.position = position
	event.relative = relative
	event.velocity = relative / Run.tree().root.get_process_delta_time()
	event.pressure = 1.0
	_touches[index] = position
	_root.get_viewport().push_input(event)
	return self


func _with_modifiers(event: InputEventWithModifiers) -> InputEvent:
	for modifier: StringName in [&"alt_pressed", &"shift_pressed", &"ctrl_pressed", &"meta_pressed"]:
		event.set(modifier, event.get(modifier) or (_last is InputEventWithModifiers and _last.get(modifier)))
	return event


## gdUnit4 calls these itself, even if the engine has delivered the event to them already.
func _hand_to_root(event: InputEvent) -> Variant:
	_last = event
	for callback: StringName in [&"_gui_input", &"_unhandled_input"]:
		if is_instance_valid(_root) and _root.has_method(callback):
			_root.call(callback, event)
	return self
