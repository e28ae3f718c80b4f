extends "../migrated.gd"
## The assertions of GUT on values and files.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Compare := preload("../../runtime/compare.gd")
const GdtComparison := preload("comparison.gd")


## GUT fails an assertion whose message is no text. That is often a margin, given to the wrong function.
static func message(text: Variant) -> String:
	if not Compare.is_text(text):
		Run.check(false, "", "the message of an assertion must be a string, got %s", [text])
	return str(text) if Compare.is_text(text) else ""


## No number is a truth value.
static func assert_true(got: Variant, text: Variant = "") -> void:
	Api.assert_eq(got, true, message(text))


static func assert_false(got: Variant, text: Variant = "") -> void:
	Api.assert_eq(got, false, message(text))


## Values of unrelated types fail.
static func assert_ne(got: Variant, other: Variant, text: Variant = "") -> void:
	if _can_compare(got, other) and _can_tell_apart(got, other):
		Api.assert_ne(got, other, message(text))


## Each axis of a vector has its own margin.
static func assert_almost_eq(got: Variant, expected: Variant, margin: Variant, text: Variant = "") -> void:
	if _can_compare(got, expected) and _can_compare(got, margin):
		Run.check(_is_near(got, expected, margin), message(text), "expected %s to be %s ± %s", [got, expected, margin])


static func assert_almost_ne(got: Variant, other: Variant, margin: Variant, text: Variant = "") -> void:
	if _can_compare(got, other) and _can_compare(got, margin):
		var holds := not _is_near(got, other, margin)
		Run.check(holds, message(text), "expected %s not to be %s ± %s", [got, other, margin])


## The ends count as outside.
static func assert_not_between(got: Variant, low: Variant, high: Variant, text: Variant = "") -> void:
	var holds: bool = low <= high and not (got > low and got < high)
	Run.check(holds, message(text), "expected %s not to be between %s and %s", [got, low, high])


## Asks the `has` method of any value.
static func assert_has(holder: Variant, element: Variant, text: Variant = "") -> void:
	Run.check(_has(holder, element), message(text), "expected %s to contain %s", [holder, element])


static func assert_does_not_have(holder: Variant, element: Variant, text: Variant = "") -> void:
	Run.check(not _has(holder, element), message(text), "expected %s not to contain %s", [holder, element])


## Only an object can pass.
static func assert_is(object: Variant, type: Variant, text: Variant = "") -> void:
	var holds := typeof(object) == TYPE_OBJECT and typeof(type) == TYPE_OBJECT and is_instance_of(object, type)
	Run.check(holds, message(text), "expected %s to be an instance of %s", [object, type])


static func assert_typeof(value: Variant, type: Variant, text: Variant = "") -> void:
	Run.check(typeof(value) == type, message(text), "expected %s to have the type %s", [value, type])


static func assert_not_typeof(value: Variant, type: Variant, text: Variant = "") -> void:
	Run.check(typeof(value) != type, message(text), "expected %s not to have the type %s", [value, type])


static func assert_has_signal(object: Object, name: Variant, text: Variant = "") -> void:
	if Run.check(Compare.is_text(name), "", "expected the name of a signal, got %s", [name]):
		Api.assert_has_signal(object, name, str(text))


static func assert_string_contains(text: Variant, part: Variant, match_case: Variant = true) -> void:
	var holds: bool = text is String and part is String and _find(text, part, match_case) >= 0
	Run.check(holds, "", "expected %s to contain %s", [text, part])


static func assert_string_starts_with(text: Variant, part: Variant, match_case: Variant = true) -> void:
	Run.check(_find(text, part, match_case) == 0, "", "expected %s to start with %s", [text, part])


## The first occurrence has to be the one at the end.
static func assert_string_ends_with(text: Variant, part: Variant, match_case: Variant = true) -> void:
	var index := _find(text, part, match_case)
	Run.check(index >= 0 and index == len(text) - len(part), "", "expected %s to end with %s", [text, part])


static func compare_deep(a: Variant, b: Variant, _max_differences: Variant = null) -> GdtComparison:
	return GdtComparison.new(a, b)


static func assert_eq_deep(got: Variant, expected: Variant) -> void:
	if compare_deep(got, expected).are_equal:
		Api.pass_test()
	else:
		Run.module(&"describe").fail_comparison(got, "==", expected, "", "")


static func assert_ne_deep(got: Variant, other: Variant) -> void:
	# GUT cannot tell a freed object from any other value.
	var is_freed := func(value: Variant) -> bool: return typeof(value) == TYPE_OBJECT and not is_instance_valid(value)
	var holds := not compare_deep(got, other).are_equal and not [got, other].any(is_freed)
	if _can_tell_apart(got, other):
		Run.check(holds, "", "expected a value other than %s", [other])


static func assert_file_exists(path: String) -> void:
	Api.assert_file(path).is_file()


static func assert_file_does_not_exist(path: Variant) -> void:
	Run.check(Compare.is_text(path) and not FileAccess.file_exists(path), "", "expected no file %s", [path])


static func assert_file_empty(path: String) -> void:
	Api.assert_file(path).is_file().is_empty()


static func assert_file_not_empty(path: String) -> void:
	Run.check(FileAccess.file_exists(path) and not is_file_empty(path), "", "expected content in %s", [path])


static func is_file_empty(path: String) -> bool:
	return FileAccess.file_exists(path) and FileAccess.get_file_as_bytes(path).is_empty()


static func _has(holder: Variant, element: Variant) -> bool:
	return Run.module(&"measure").contains(holder, element) if holder is Array else holder.has(element)


static func _can_compare(a: Variant, b: Variant) -> bool:
	var has_null := TYPE_NIL in [typeof(a), typeof(b)]
	return has_null or Compare.are_comparable(a, b) or Run.check(false, "", "cannot compare %s with %s", [a, b])


static func _can_tell_apart(got: Variant, other: Variant) -> bool:
	var advice := "GUT cannot compare an array or a dictionary with null, at any depth: use assert_not_null"
	return not GdtComparison.new(got, other).meets_null or Run.fail(advice)


static func _is_near(got: Variant, expected: Variant, margin: Variant) -> bool:
	var low: Variant = expected - margin
	var high: Variant = expected + margin
	var is_vector := typeof(got) in [TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4]
	return got.clamp(low, high) == got if is_vector else got >= low and got <= high


## An empty `part` is never found.
static func _find(text: Variant, part: Variant, match_case: Variant) -> int:
	if not (Compare.is_text(text) and Compare.is_text(part)):
		return -1
	return text.find(part) if match_case else text.findn(part)
