extends GdTest


class Pairs:
	func generate(rng):
		return [rng.randi_range(5, 9), rng.randi_range(5, 9)]

	func shrink(value):
		return [value.slice(1)] if value.size() > 1 else []


func test_generators_stay_in_range():
	var seen := {}
	var check := func(number, huge, real, text, flag, choice):
		seen[number] = true
		assert_between(huge, 1 << 40, 1 << 41)
		assert_between(real, -1.0, 1.0)
		Gdt.assert_str(text).matches("^[a-z0-9]{0,4}$")
		assert_typeof(flag, TYPE_BOOL)
		assert_has(["a", "b"], choice)
	var numbers := [Gdt.gen_int(-1, 1), Gdt.gen_int(1 << 40, 1 << 41), Gdt.gen_float(-1, 1)]
	assert_true(Gdt.forall(numbers + [Gdt.gen_string(4), Gdt.gen_bool(), Gdt.gen_choice(["a", "b"])], check))
	Gdt.assert_array(seen.keys()).contains_exactly_in_any_order([-1, 0, 1])


func test_shrinking():
	Gdt.forall([Gdt.gen_int(0, 1_000_000)], func(n): assert_lt(n, 600_000))  # fails: shrunk input: [600000]
	Gdt.forall([Gdt.gen_int(5, 9), Gdt.gen_float(-9, -2)], func(_a, _b): fail())  # fails: shrunk input: [5, -2.0]
	Gdt.forall([Gdt.gen_string(), Gdt.gen_bool()], func(_a, _b): fail())  # fails: shrunk input: ["", false]
	Gdt.forall([Pairs.new()], func(pair): assert_eq(pair.size(), 0))  # fails: expected 0, got 1


func test_other_ways_to_fail():
	Gdt.forall([Gdt.gen_int(0, 9)], func(n): return n < 3)  # fails: shrunk input: [3]
	Gdt.forall([Gdt.gen_int(0, 9)], func(n): assert_true([1, 2, 3][n] > 0))  # fails: shrunk input: [3]
	Gdt.forall([3], func(_n): pass)  # fails: generators with generate
	Gdt.gen_int(2, 1)  # fails: min <= max


func test_timings():
	var calls := []
	var timings := Gdt.bench(func(): calls.append(1), 7)
	assert_eq(calls.size(), 7)
	assert_between(timings.median_ms, timings.min_ms, timings.p95_ms)
	assert_between(timings.p99_ms, timings.p95_ms, timings.max_ms)
	assert_between(timings.mean_ms, timings.min_ms - 1e-9, timings.max_ms + 1e-9)
	Gdt.assert_completes_in(func(): pass, 60_000)
	Gdt.assert_faster_than({median_ms = 1.0}, {median_ms = 2.0}, 2)
	Gdt.assert_faster_than({median_ms = 1.0}, {median_ms = 2.0}, 3)  # fails: 3.0 times as fast
	Gdt.assert_completes_in({median_ms = 2.0}, 1)  # fails: at most 1.0 ms
	Gdt.assert_completes_in({}, 1)  # fails: at most 1.0 ms


func bench_nothing():
	Gdt.bench(func(): pass)
