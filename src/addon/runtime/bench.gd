extends RefCounted
## Timings of a callable.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")


static func measure(function: Callable, iterations: int) -> Dictionary:
	if iterations < 1:
		Run.fail("bench needs at least one iteration")
	var times: Array[float] = []
	var total := 0.0
	for _iteration in maxi(iterations, 1):
		var started := Time.get_ticks_usec()
		var result: Variant = function.call()
		times.append((Time.get_ticks_usec() - started) / 1000.0)
		total += times[-1]
		if Run.refuse_coroutine(result):
			break
	times.sort()
	var timings := {
		"mean_ms": total / times.size(),
		"median_ms": _percentile(times, 0.5),
		"p95_ms": _percentile(times, 0.95),
		"p99_ms": _percentile(times, 0.99),
		"min_ms": times[0],
		"max_ms": times[-1],
	}
	if Run.test.get_file().begins_with("bench_"):
		Run.assertions += 1
	if Run.worker:
		Run.worker.report({"fact": "timings", "samples_ms": times})
	return timings


static func check_time(subject: Variant, max_ms: float, msg: String) -> bool:
	var median := _median(subject)
	return Run.check(median <= max_ms, msg, "expected a median of at most %s ms, got %s ms", [max_ms, median])


static func check_faster(a: Variant, b: Variant, factor: float, msg: String) -> bool:
	var medians := [_median(a), factor, _median(b)]
	var template := "expected a median of %s ms to be %s times as fast as one of %s ms"
	return Run.check(factor > 0.0 and medians[0] <= medians[2] / factor, msg, template, medians)


static func _median(subject: Variant) -> float:
	var timings: Variant = measure(subject, 100) if subject is Callable else subject
	return timings.get("median_ms", NAN) if timings is Dictionary else NAN


static func _percentile(sorted: Array[float], fraction: float) -> float:
	var position := fraction * (sorted.size() - 1)
	return lerpf(sorted[floori(position)], sorted[ceili(position)], position - floorf(position))
