extends RefCounted
## The scene runner of gdUnit4, over [SceneRunner]. Input methods return the runner.
##
## Events have only the fields that gdUnit4 sets, because tests compare them with hand-made ones.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const GdtRunner := preload("../scene_runner.gd")
const EMULATES_MOUSE := "input_devices/pointing/emulate_mouse_from_touch"

var _runner: GdtRunner
var _devices: Variant
## Each event inherits the modifiers of the one before.
var _last := InputEventKey.new() as InputEventWithModifiers
var _mouse := Vector2.ZERO
var _touches: Dictionary[int, Vector2] = {}


func _init(root: Node) -> void:
	_runner = GdtRunner.new(root)
	_devices = _runner._devices


func scene() -> Node:
	return _runner.scene


func get_property(name: String) -> Variant:
	Run.check(name in scene(), "", "the scene has no property %s", [name])
	return scene().get(name)


func set_property(name: String, value: Variant) -> bool:
	scene().set(name, value)
	return name in scene()


func invoke(name: String, ...arguments: Array) -> Variant:
	return await scene().callv(name, arguments)


func find_child(name: String, recursive := true, owned := false) -> Node:
	return scene().find_child(name, recursive, owned)


func set_time_factor(factor := 1.0) -> Variant:
	_runner.set_time_factor(minf(factor, 9.0))
	return self


func simulate_frames(frames: int, delta_ms := -1) -> Variant:
	for frame in frames:
		await (_runner.simulate_frames(1) if delta_ms < 0 else _runner.simulate_seconds(delta_ms / 1000.0))
	return self


func await_signal(name: String, arguments := [], timeout_ms := 2000) -> Variant:
	return await await_signal_on(scene(), name, arguments, timeout_ms)


func await_signal_on(source: Object, name: String, arguments := [], timeout_ms := 2000) -> Variant:
	return await GdtUnit.await_signal_on(source, name, arguments, timeout_ms)


func simulate_until_signal(name: String, ...arguments: Array) -> Variant:
	await await_signal(name, arguments, 10000)
	return self


func simulate_until_object_signal(source: Object, name: String, ...arguments: Array) -> Variant:
	await await_signal_on(source, name, arguments, 10000)
	return self


func await_func(method: String, ...arguments: Array) -> Variant:
	return GdtUnit.assert_func(scene(), method, arguments)


func await_func_on(source: Object, method: String, ...arguments: Array) -> Variant:
	return GdtUnit.assert_func(source, method, arguments)


func simulate_action_press(action: String, _event_index := -1) -> Variant:
	_runner.simulate_action_pressed(action)
	return self


func simulate_action_released(action: String, _event_index := -1) -> Variant:
	_runner.simulate_action_released(action)
	return self


## Down and up, as are the other `_pressed` methods.
func simulate_action_pressed(action: String, _event_index := -1) -> Variant:
	return simulate_action_press(action).simulate_action_released(action)


func simulate_key_press(key: int, shift := false, ctrl := false) -> Variant:
	return _key(key, shift, ctrl, true)


func simulate_key_released(key: int, shift := false, ctrl := false) -> Variant:
	return _key(key, shift, ctrl, false)


func simulate_key_pressed(key: int, shift := false, ctrl := false) -> Variant:
	return simulate_key_press(key, shift, ctrl).simulate_key_released(key)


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
	_touches[index] = position
	_runner.simulate_touch_drag(index, position)
	return self


func _glide(move: Callable, from: Vector2, to: Vector2, seconds: float, transition: Tween.TransitionType) -> Variant:
	var tween := Run.tree().create_tween()
	tween.tween_method(move, from, to, seconds).set_trans(transition)
	await tween.finished
	return self


func _key(key: int, shift: bool, ctrl: bool, pressed: bool) -> Variant:
	var event := InputEventKey.new()
	event.keycode = key as Key
	event.physical_keycode = key as Key
	event.unicode = key
	event.alt_pressed = key == KEY_ALT
	event.shift_pressed = shift or key == KEY_SHIFT
	event.ctrl_pressed = ctrl or key == KEY_CTRL
	_devices._switch(["key", key], _with_modifiers(event), pressed)
	return self


func _move_mouse(position: Vector2, relative: Vector2) -> Variant:
	var event := InputEventMouseMotion.new()
	_mouse = position
	_devices._point(event, position)
	event.global_position = get_global_mouse_position()
	event.relative = relative
	event.button_mask = Input.get_mouse_button_mask()
	_devices.send(_with_modifiers(event))
	return self


func _mouse_button(button: int, double_click: bool, pressed: bool) -> Variant:
	var event := InputEventMouseButton.new()
	var bit := 1 << (button - 1)
	_devices._point(event, _mouse)
	event.global_position = Vector2.ZERO
	event.button_index = button as MouseButton
	event.double_click = double_click
	event.button_mask = Input.get_mouse_button_mask() | bit if pressed else Input.get_mouse_button_mask() & ~bit
	_devices._switch(["mouse", button], _with_modifiers(event), pressed)
	return self


func _touch(index: int, double_tap: bool, pressed: bool) -> Variant:
	var event := InputEventScreenTouch.new()
	event.index = index
	event.position = get_screen_touch_drag_position(index)
	event.double_tap = double_tap
	event.pressed = pressed
	scene().get_viewport().push_input(event)
	return self


func _with_modifiers(event: InputEventWithModifiers) -> InputEvent:
	for modifier: StringName in [&"alt_pressed", &"shift_pressed", &"ctrl_pressed", &"meta_pressed"]:
		event.set(modifier, event.get(modifier) or _last.get(modifier))
	_last = event
	return event
