extends "doubles.gd"
## The waits and clocks of GUT. Running out of time is no failure.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

static var _waiter: Node
static var _start_usec := 0
static var _start_process_frame := 0
static var _start_physics_frame := 0


## The suite as a node. Like a suite of GUT, it has one child from the start.
static func node() -> Node:
	var suite_node := _suite_node()
	if not is_instance_valid(_waiter):
		_waiter = _part("gut/waiter").new()
		suite_node.add_child(_waiter)
	return suite_node


static func wait_seconds(seconds: float, _msg: Variant = "") -> Signal:
	return _wait().for_seconds(seconds)


static func wait_physics_frames(count: int, _msg: Variant = "") -> Signal:
	return _wait().for_frames(&"physics_frame", count)


static func wait_process_frames(count: int, _msg: Variant = "") -> Signal:
	return _wait().for_frames(&"process_frame", count)


## Also watches the signals of the object.
static func wait_for_signal(sig: Signal, max_seconds: float, _msg: Variant = "") -> Signal:
	watch_signals(sig.get_object())
	return _wait().for_signal(sig, max_seconds)


static func yield_to(object: Object, sig: StringName, max_seconds: float, _msg: Variant = "") -> Signal:
	return wait_for_signal(Signal(object, sig), max_seconds)


## `rest` may start with the seconds between two calls of `condition`.
static func wait_until(condition: Callable, max_seconds: float, ...rest: Array) -> Signal:
	return _wait_for(true, condition, max_seconds, rest)


static func wait_while(condition: Callable, max_seconds: float, ...rest: Array) -> Signal:
	return _wait_for(false, condition, max_seconds, rest)


static func did_wait_timeout() -> bool:
	return _wait().timed_out


static func reset_start_times() -> void:
	_start_usec = Time.get_ticks_usec()
	_start_process_frame = Engine.get_process_frames()
	_start_physics_frame = Engine.get_physics_frames()


static func get_elapsed_usec() -> int:
	return Time.get_ticks_usec() - _start_usec


static func get_elapsed_msec() -> int:
	return int(get_elapsed_usec() / 1e3)


static func get_elapsed_sec() -> float:
	return get_elapsed_usec() / 1e6


static func get_elapsed_process_frames() -> int:
	return Engine.get_process_frames() - _start_process_frame


static func get_elapsed_idle_frames() -> int:
	return get_elapsed_process_frames()


static func get_elapsed_physics_frames() -> int:
	return Engine.get_physics_frames() - _start_physics_frame


static func _wait() -> Variant:
	node()
	_forget_other_waits()
	return _waiter


static func _forget_other_waits() -> void:
	if is_instance_valid(_waiter):
		_waiter.serve(_group())


static func _wait_for(wanted: bool, condition: Callable, max_seconds: float, rest: Array) -> Signal:
	var accepts := func(answer: Variant) -> bool: return is_same(answer, true) == wanted
	var interval: float = rest[0] if rest and Compare.is_number(rest[0]) else 0.0
	return _wait().for_condition(Run.module(&"wait").asking(condition, accepts), max_seconds, interval)
