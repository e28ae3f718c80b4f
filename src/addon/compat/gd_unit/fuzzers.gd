extends "doubles.gd"
## The fuzzers of gdUnit4.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")


class GdtFuzzer:
	var _next: Callable
	var _iteration_index := 0

	func _init(next: Callable) -> void:
		_next = next

	func next_value() -> Variant:
		return _next.call()

	func iteration_index() -> int:
		return _iteration_index


## Calls `test` again and again, with the suite's hooks in between, until it fails.
static func fuzz(suite: Object, test: Callable, iterations := 1000, random_seed := -1) -> void:
	if random_seed != -1:
		seed(random_seed)
	for iteration in iterations:
		for hook: StringName in [&"after_test", &"before_test"] if iteration > 0 else []:
			if suite.has_method(hook):
				await suite.call(hook)
		for fuzzer: Variant in test.get_bound_arguments():
			if fuzzer is Object:
				fuzzer.set(&"_iteration_index", iteration + 1)
		await test.call()
		if has_failed():
			break
	Run.state.erase("has_ended")


static func rangei(from: int, to: int) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> int: return randi_range(from, to))


## Despite their names, gdUnit4 6 gives every integer for this and the next. A test that they fail has to stay red.
static func eveni(from: int, to: int) -> GdtFuzzer:
	return rangei(from, to)


static func oddi(from: int, to: int) -> GdtFuzzer:
	return rangei(from + 1, to + 1)


static func rangef(from: float, to: float) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> float: return randf_range(from, to))


static func rangev2(from: Vector2, to: Vector2) -> GdtFuzzer:
	return GdtFuzzer.new(_random_vector.bind(from, to, 2))


static func rangev3(from: Vector3, to: Vector3) -> GdtFuzzer:
	return GdtFuzzer.new(_random_vector.bind(from, to, 3))


static func boolean() -> GdtFuzzer:
	return GdtFuzzer.new(func() -> bool: return randi() % 2 == 1)


static func _random_vector(from: Variant, to: Variant, axes: int) -> Variant:
	var vector: Variant = from
	for axis in axes:
		vector[axis] = randf_range(from[axis], to[axis])
	return vector
