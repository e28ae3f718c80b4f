extends RefCounted
## The scene runner of gdUnit4, over [SceneRunner]. Input methods return the runner.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const GdtRunner := preload("../scene_runner.gd")

var _runner: GdtRunner
var _mouse := Vector2.ZERO
var _touches: Dictionary[int, Vector2] = {}


func _init(root: Node) -> void:
	_runner = GdtRunner.new(root)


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
	var modifiers := 0
	for modifier: Array in [
		[shift, KEY_SHIFT, KEY_MASK_SHIFT], [ctrl, KEY_CTRL, KEY_MASK_CTRL], [false, KEY_ALT, KEY_MASK_ALT]
	]:
		if modifier[0] or key == modifier[1] or Input.is_key_pressed(modifier[1]):
			modifiers |= modifier[2]
	_runner.simulate_key_pressed(key, modifiers)
	return self


func simulate_key_released(key: int, _shift := false, _ctrl := false) -> Variant:
	_runner.simulate_key_released(key)
	return self


func simulate_key_pressed(key: int, shift := false, ctrl := false) -> Variant:
	return simulate_key_press(key, shift, ctrl).simulate_key_released(key)


func get_mouse_position() -> Vector2:
	return _mouse


func get_global_mouse_position() -> Vector2:
	return _mouse


func set_mouse_position(position: Vector2) -> Variant:
	return simulate_mouse_move(position)


func simulate_mouse_move(position: Vector2) -> Variant:
	_mouse = position
	_runner.simulate_mouse_move(position)
	return self


func simulate_mouse_move_absolute(position: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR) -> Variant:
	return await _glide(simulate_mouse_move, _mouse, position, seconds, transition)


func simulate_mouse_move_relative(offset: Vector2, seconds := 1.0, transition := Tween.TRANS_LINEAR) -> Variant:
	return await simulate_mouse_move_absolute(_mouse + offset, seconds, transition)


func simulate_mouse_button_press(button: int, double_click := false) -> Variant:
	_runner.simulate_mouse_button_pressed(button, _mouse, double_click)
	return self


func simulate_mouse_button_released(button: int) -> Variant:
	_runner.simulate_mouse_button_released(button, _mouse)
	return self


func simulate_mouse_button_pressed(button: int, double_click := false) -> Variant:
	return simulate_mouse_button_press(button, double_click).simulate_mouse_button_released(button)


func get_screen_touch_drag_position(index: int) -> Vector2:
	return _touches.get(index, Vector2.ZERO)


func simulate_screen_touch_press(index: int, position: Vector2, double_tap := false) -> Variant:
	if double_tap:
		GdtUnit.unconverted("a double tap")
	_touches[index] = position
	_runner.simulate_touch_pressed(index, position)
	return self


func simulate_screen_touch_release(index: int, _double_tap := false) -> Variant:
	_runner.simulate_touch_released(index, get_screen_touch_drag_position(index))
	return self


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
