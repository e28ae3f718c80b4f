extends RefCounted
## Timings of a callable, and of frames.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")


static func measure(function: Callable, iterations: int, label := "") -> Dictionary:
	if iterations < 1:
		Run.fail("bench needs at least one iteration")
	var times: Array[float] = []
	for iteration in maxi(iterations, 1):
		var started := Time.get_ticks_usec()
		# The first call takes a slower way, which shows a coroutine where a plain call would be a script error.
		var result: Variant = [null].map(function.unbind(1)).pop_back() if iteration == 0 else function.call()
		times.append((Time.get_ticks_usec() - started) / 1000.0)
		if Run.class_of(result) == "GDScriptFunctionState":
			Run.fail("the function given here must not await; to time one that does, use `await Gdt.bench_async`")
			break
	return _report(times, "call", label)


static func measure_async(function: Callable, iterations: int, label: String) -> Signal:
	if iterations < 1:
		Run.fail("bench_async needs at least one iteration")
	return Run.module(&"wait").task(_time_calls.bind(function, maxi(iterations, 1), label))


static func measure_frames(count: int, label: String) -> Signal:
	if count < 1:
		Run.fail("measure_frames needs at least one frame")
	return Run.module(&"wait").task(_time_frames.bind(maxi(count, 1), label))


static func check_time(subject: Variant, max_ms: float, msg: String) -> bool:
	var median := _median(subject)
	return Run.check(median <= max_ms, msg, "expected a median of at most %s ms, got %s ms", [max_ms, median])


static func check_faster(a: Variant, b: Variant, factor: float, msg: String) -> bool:
	var medians := [_median(a), factor, _median(b)]
	var template := "expected a median of %s ms to be %s times as fast as one of %s ms"
	return Run.check(factor > 0.0 and medians[0] <= medians[2] / factor, msg, template, medians)


static func _time_calls(function: Callable, iterations: int, label: String) -> Dictionary:
	var times: Array[float] = []
	for _iteration in iterations:
		var started := Time.get_ticks_usec()
		await function.call()
		times.append((Time.get_ticks_usec() - started) / 1000.0)
	return _report(times, "call", label)


## The engine's own pauses would count as work, so this turns them off and paces the frames itself. Unpaced, they would
## be so short that few had a physics step.
static func _time_frames(count: int, label: String) -> Dictionary:
	var resume_pacing := _stop_pacing()
	var times: Array[float] = []
	await Run.tree().process_frame
	for _frame in count:
		var started := Time.get_ticks_usec()
		await Run.tree().process_frame
		var spent := Time.get_ticks_usec() - started
		times.append(spent / 1000.0)
		if Run.options.get("clock") != "fixed":
			OS.delay_usec(maxi(0, int(1e6 / Engine.physics_ticks_per_second) - spent))
	resume_pacing.call()
	return _report(times, "frame", label)


## Returns what undoes it.
static func _stop_pacing() -> Callable:
	var sleep_usec := OS.low_processor_usage_mode_sleep_usec
	var max_fps := Engine.max_fps
	var vsync := DisplayServer.window_get_vsync_mode()
	OS.low_processor_usage_mode_sleep_usec = 0
	Engine.max_fps = 0
	DisplayServer.window_set_vsync_mode(DisplayServer.VSYNC_DISABLED)
	return func() -> void:
		OS.low_processor_usage_mode_sleep_usec = sleep_usec
		Engine.max_fps = max_fps
		DisplayServer.window_set_vsync_mode(vsync)


## `of` is "call" or "frame".
static func _report(times: Array[float], of: String, label: String) -> Dictionary:
	if Run.test.get_file().begins_with("bench_"):
		Run.assertions += 1
	if Run.worker:
		Run.worker.report({"fact": "timings", "of": of, "label": label, "samples_ms": times})
	times.sort()
	return {
		"mean_ms": times.reduce(func(total: float, time: float) -> float: return total + time) / times.size(),
		"median_ms": _percentile(times, 0.5),
		"p95_ms": _percentile(times, 0.95),
		"p99_ms": _percentile(times, 0.99),
		"min_ms": times[0],
		"max_ms": times[-1],
	}


static func _median(subject: Variant) -> float:
	var timings: Variant = measure(subject, 100) if subject is Callable else subject
	return timings.get("median_ms", NAN) if timings is Dictionary else NAN


static func _percentile(sorted: Array[float], fraction: float) -> float:
	var position := fraction * (sorted.size() - 1)
	return lerpf(sorted[floori(position)], sorted[ceili(position)], position - floorf(position))
