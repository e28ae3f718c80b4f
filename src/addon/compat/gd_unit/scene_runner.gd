extends "scene_input.gd"
## The scene runner of gdUnit4.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

var _time_factor := 1.0
var _ticks_per_second := Engine.physics_ticks_per_second


func scene() -> Node:
	return _root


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
	_time_factor = minf(factor, 9.0)
	Run.module(&"stepping").set_time_factor(_time_factor)
	Run.module(&"stepping").set_physics_delta(1.0 / int(_ticks_per_second * _time_factor))
	return self


## The time factor shortens the wait.
func simulate_frames(frames: int, delta_ms := -1) -> Variant:
	for frame in maxi(1, int(frames / _time_factor)):
		await (GdtUnit.await_idle_frame() if delta_ms == -1 else GdtUnit.await_millis(delta_ms))
	return self


func await_input_processed() -> void:
	await Run.tree().process_frame
	await Run.tree().physics_frame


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


func move_window_to_foreground() -> Variant:
	DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_WINDOWED)
	DisplayServer.window_move_to_foreground()
	return self


func move_window_to_background() -> Variant:
	DisplayServer.window_set_mode(DisplayServer.WINDOW_MODE_MINIMIZED)
	return self
