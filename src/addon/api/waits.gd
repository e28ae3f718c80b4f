extends "object_assertions.gd"
## Waits and signal assertions. What returns a [Signal] must be awaited, or the test fails.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const _GDT_SIGNAL_RECORDER := preload("signal_recorder.gd")


## Resumes when nodes have made exactly `n` physics steps, at the end of the last one.
static func wait_physics_frames(n := 1) -> Signal:
	return _GDT_RUN.module(&"wait").physics_frames(n)


static func wait_physics_seconds(s: float) -> Signal:
	return wait_physics_frames(maxi(1, roundi(s * Engine.physics_ticks_per_second)))


## Resumes when nodes have made exactly `n` process steps, before the next one.
static func wait_process_frames(n := 1) -> Signal:
	return _GDT_RUN.module(&"wait").process_frames(n)


static func wait_process_frame() -> Signal:
	return wait_process_frames(1)


## Game time, which follows [member Engine.time_scale].
static func wait_seconds(s: float) -> Signal:
	return _GDT_RUN.module(&"wait").seconds(s)


## Asks `pred` at once and then on each process frame. Running out of time is a failure.
static func wait_until(pred: Callable, timeout_ms := 2000) -> Signal:
	return _GDT_RUN.module(&"wait").predicate(pred, true, timeout_ms)


static func wait_while(pred: Callable, timeout_ms := 2000) -> Signal:
	return _GDT_RUN.module(&"wait").predicate(pred, false, timeout_ms)


## Gives whether `sig` was emitted in time. Running out of time is no failure.
static func wait_for_signal(sig: Signal, max_seconds: float) -> Signal:
	return _GDT_RUN.module(&"signals").wait(sig.get_object(), sig.get_name(), 1, ceili(max_seconds * 1000.0))


static func assert_no_signal(obj: Object, sig: StringName, timeout_ms := 200) -> Signal:
	return assert_signal_count(obj, sig, 0, timeout_ms)


## Resumes once `n` emissions have come, and fails if there were more or fewer.
static func assert_signal_count(obj: Object, sig: StringName, n: int, timeout_ms := 1000) -> Signal:
	return _GDT_RUN.module(&"signals").expect_count(obj, sig, n, timeout_ms)


## The next emission carries `args`, which may hold matchers.
static func assert_signal_with_args(obj: Object, sig: StringName, args: Array, timeout_ms := 1000) -> Signal:
	return _GDT_RUN.module(&"signals").expect_arguments(obj, sig, args, timeout_ms)


## Records the emissions of `sig` until the test ends. Null for an unknown signal.
static func watch_signal(obj: Object, sig: StringName) -> _GDT_SIGNAL_RECORDER:
	return _GDT_RUN.module(&"signals").watch(obj, sig)


## Records every signal of `obj`, for later assertions such as [method assert_signal_emitted].
static func watch_signals(obj: Object) -> void:
	_GDT_RUN.module(&"signals").watch_all(obj)


static func assert_signal_emitted(obj: Variant, sig: StringName, msg := "") -> bool:
	return _GDT_RUN.module(&"signals").check_count(obj, sig, ">=", 1, msg)


static func assert_signal_not_emitted(obj: Variant, sig: StringName, msg := "") -> bool:
	return assert_signal_emit_count(obj, sig, 0, msg)


static func assert_signal_emit_count(obj: Variant, sig: StringName, n: int, msg := "") -> bool:
	return _GDT_RUN.module(&"signals").check_count(obj, sig, "==", n, msg)


## The emission at `index`, by default the last, carried `args`.
static func assert_signal_emitted_with_parameters(
	obj: Variant, sig: StringName, args: Array, index := -1, msg := ""
) -> bool:
	return _GDT_RUN.module(&"signals").check_arguments(obj, sig, args, index, msg)


## Some emission carried `args`.
static func assert_signal_emitted_with(obj: Variant, sig: StringName, args: Array, msg := "") -> bool:
	return _GDT_RUN.module(&"signals").check_arguments(obj, sig, args, null, msg)


## The arguments of the emission at `index`, or null if there is none.
static func get_signal_parameters(obj: Variant, sig: StringName, index := -1) -> Variant:
	return _GDT_RUN.module(&"signals").arguments(obj, sig, index)


static func get_signal_emit_count(obj: Variant, sig: StringName) -> int:
	return _GDT_RUN.module(&"signals").count_of(obj, sig)


static func assert_emitted_before(
	obj_a: Variant, sig_a: StringName, obj_b: Variant, sig_b: StringName, msg := ""
) -> bool:
	return assert_signal_order([{"obj": obj_a, "sig": sig_a}, {"obj": obj_b, "sig": sig_b}], msg)


## The first emissions of watched signals came in this order. Each step is `{obj = ..., sig = ...}`.
static func assert_signal_order(steps: Array, msg := "") -> bool:
	return _GDT_RUN.module(&"signals").check_order(steps, msg)
