extends "check.gd"
## The fluent checks that gdUnit4 has for any value. Each returns the chain.
##
## The chain of a type has only the checks and parameter types that it has in gdUnit4, where any other is an error.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Compare := preload("../../runtime/compare.gd")
const DEEP := GdtValues.GdtMode.DEEP
const IGNORING_CASE := GdtValues.GdtMode.IGNORING_CASE
const BY_REFERENCE := GdtValues.GdtMode.BY_REFERENCE
const LAX := GdtValues.GdtMode.LAX

var _value: Variant


## `types` are those that the entry, such as `assert_int`, takes besides null. Any if empty.
func _init(value: Variant, types := []) -> void:
	_value = value
	if types and not Compare.is_null(value) and typeof(value) not in types:
		_check(false, "expected a value of the type %s, got %s", [type_string(types[0]), value])


func is_null() -> Variant:
	return _expect(Compare.is_null(_value), "be null")


func is_not_null() -> Variant:
	return _expect(not Compare.is_null(_value), "be a value")


func is_equal(expected: Variant) -> Variant:
	return _equals(_value, expected, DEEP)


func is_not_equal(other: Variant) -> Variant:
	return _differs(other, DEEP)


func _expect(holds: bool, claim: String, values := []) -> Variant:
	return _check(holds, "expected %s to " + claim, [_value] + values)


func _equals(actual: Variant, expected: Variant, mode: int) -> Variant:
	if GdtValues.equal(actual, expected, mode):
		return _expect(true, "")
	var describe: Variant = Run.module(&"describe")
	var equal := func(found: Variant, wanted: Variant) -> bool: return GdtValues.equal(found, wanted, mode)
	var differences: String = describe.hidden_differences(actual, expected, equal).replace("%", "%%")
	return _check(
		false, "expected %s, got %s" + differences, [expected, actual], describe.sides(actual, expected, equal)
	)


func _differs(other: Variant, mode: int) -> Variant:
	return _expect(not GdtValues.equal(_value, other, mode | LAX), "differ from %s", [other])


func _is_same(other: Variant, wanted: bool) -> Variant:
	return _expect(
		GdtValues.identical(_value, other) == wanted, "be %s itself" if wanted else "be another value than %s", [other]
	)


func _compares(operator: String, bound: Variant) -> Variant:
	return _expect(Compare.holds(_value, operator, bound), "be " + operator + " %s", [bound])


func _lies_between(low: Variant, high: Variant) -> Variant:
	var holds := Compare.holds(_value, ">=", low) and Compare.holds(_value, "<=", high)
	return _expect(holds, "be between %s and %s", [low, high])


func _has_size(operator: String, size: int) -> Variant:
	var holds := _value != null and Compare.holds(len(_value), operator, size)
	return _expect(holds, "have a size " + operator + " %s", [size])
