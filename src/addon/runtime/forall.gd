extends RefCounted
## Property tests: tries a check on random inputs, and shrinks the first one that fails.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Errors := preload("errors.gd")
const Nested := preload("nested.gd")
const Describe := preload("describe.gd")
## Ends the search when a generator shrinks in circles.
const MAX_SHRINKS := 2000


static func check(generators: Array, property: Callable, runs: int) -> bool:
	if runs < 1 or not generators.all(_is_generator):
		return Run.fail("forall needs at least one run, and generators with generate(rng) and shrink(value)")
	var seed_text := str(Run.options.get("seed", randi()))
	var rng := RandomNumberGenerator.new()
	rng.seed = _wrapping_int(seed_text)
	for run in runs:
		var input := generators.map(func(generator: Variant) -> Variant: return generator.generate(rng))
		var failures := _failures(property, input)
		if failures:
			var heading := "forall failed on run %d of %d (repeat it with --seed %s)" % [run + 1, runs, seed_text]
			return _report(heading, input, _shrink(generators, property, {"input": input, "failures": failures}))
	return Run.check(true, "", "")


static func _is_generator(value: Variant) -> bool:
	return is_instance_valid(value) and value.has_method(&"generate") and value.has_method(&"shrink")


# Seeds are unsigned, and `to_int` refuses the upper half of them.
static func _wrapping_int(digits: String) -> int:
	var number := 0
	for digit in digits:
		number = number * 10 + digit.to_int()
	return number


## A run fails by a failed assertion, by a script error, or by returning false.
static func _failures(property: Callable, input: Array) -> Array:
	var errors_before: int = Run.worker.error_count() if Run.worker else 0
	var returned := []
	var parts := []
	var copied := Nested.copy(input, parts)
	var failures := Run.intercept(func() -> void: returned.append(Run.call_now(property, copied)))
	Nested.release(parts)
	if Run.worker and Run.worker.error_count() > errors_before:
		var errors := Errors.unclaimed(errors_before).filter(func(error: Dictionary) -> bool: return error["script"])
		Errors.claim(errors)
		failures.append_array(errors)
	if failures.is_empty() and returned == [false]:
		failures.append(Describe.failure("the check returned false", get_stack()))
	return failures


static func _shrink(generators: Array, property: Callable, failing: Dictionary) -> Dictionary:
	for _step in MAX_SHRINKS:
		var smaller := _smaller(generators, property, failing["input"])
		if smaller.is_empty():
			break
		failing = smaller
	return failing


static func _smaller(generators: Array, property: Callable, input: Array) -> Dictionary:
	for index in input.size():
		for value: Variant in generators[index].shrink(input[index]):
			var candidate := input.duplicate()
			candidate[index] = value
			var failures := _failures(property, candidate) if not Nested.equal(candidate, input) else []
			if failures:
				return {"input": candidate, "failures": failures}
	return {}


static func _report(heading: String, original: Array, shrunk: Dictionary) -> bool:
	var cause: Dictionary = shrunk["failures"][0]
	var inputs := Describe.fill("original input: %s\nshrunk input: %s", [original, shrunk["input"]])
	var message := "\n".join([heading, inputs, cause["message"]])
	return Run.fail(message, {}, [{"source": cause["file"], "line": cause["line"]}])
