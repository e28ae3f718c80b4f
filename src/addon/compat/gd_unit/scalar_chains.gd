extends RefCounted
## The chains of gdUnit4 for truth values, numbers, vectors, text and objects.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtChain := preload("value_chain.gd")


class GdtBoolChain:
	extends GdtChain

	func is_true() -> Variant:
		return _equals(_value, true, DEEP)

	func is_false() -> Variant:
		return _equals(_value, false, DEEP)


class GdtNumberChain:
	extends GdtChain

	func is_negative() -> Variant:
		return _compares("<", 0)

	func is_not_negative() -> Variant:
		return _compares(">=", 0)

	func is_zero() -> Variant:
		return _expect(_value != null and is_zero_approx(_value), "be zero")

	func is_not_zero() -> Variant:
		return _expect(_value != null and not is_zero_approx(_value), "be other than zero")

	func is_in(choices: Array) -> Variant:
		return _expect(choices.has(_value), "be one of %s", [choices])

	func is_not_in(choices: Array) -> Variant:
		return _expect(not choices.has(_value), "be none of %s", [choices])


class GdtIntChain:
	extends GdtNumberChain

	func is_less(bound: int) -> Variant:
		return _compares("<", bound)

	func is_less_equal(bound: int) -> Variant:
		return _compares("<=", bound)

	func is_greater(bound: int) -> Variant:
		return _compares(">", bound)

	func is_greater_equal(bound: int) -> Variant:
		return _compares(">=", bound)

	func is_between(low: int, high: int) -> Variant:
		return _lies_between(low, high)

	func is_not_zero() -> Variant:
		return super() if _value != null else is_null()

	func is_even() -> Variant:
		return _expect(_value is int and _value % 2 == 0, "be even")

	func is_odd() -> Variant:
		return _expect(_value is int and _value % 2 != 0, "be odd")


class GdtFloatChain:
	extends GdtNumberChain

	func is_less(bound: float) -> Variant:
		return _compares("<", bound)

	func is_less_equal(bound: float) -> Variant:
		return _compares("<=", bound)

	func is_greater(bound: float) -> Variant:
		return _compares(">", bound)

	func is_greater_equal(bound: float) -> Variant:
		return _compares(">=", bound)

	func is_between(low: float, high: float) -> Variant:
		return _lies_between(low, high)

	func is_equal_approx(expected: float, margin: float) -> Variant:
		return _lies_between(expected - margin, expected + margin)


class GdtVectorChain:
	extends GdtChain

	var checks_types := true

	func is_not_equal(other: Variant) -> Variant:
		return super(other) if not checks_types or _has_type_of([other]) else self

	func is_less(bound: Variant) -> Variant:
		return _compares("<", bound)

	func is_less_equal(bound: Variant) -> Variant:
		return _compares("<=", bound)

	func is_greater(bound: Variant) -> Variant:
		return _compares(">", bound)

	func is_greater_equal(bound: Variant) -> Variant:
		return _compares(">=", bound)

	func is_between(low: Variant, high: Variant) -> Variant:
		return _lies_between(low, high)

	func is_not_between(low: Variant, high: Variant) -> Variant:
		var is_inside := Compare.holds(_value, ">=", low) and Compare.holds(_value, "<=", high)
		return _expect(not is_inside, "be outside %s to %s", [low, high]) if _has_type_of([low, high]) else self

	## Each axis has its own margin.
	func is_equal_approx(expected: Variant, margin: Variant) -> Variant:
		if not _has_type_of([expected, margin]):
			return self
		var low: Variant = expected - margin
		var high: Variant = expected + margin
		var holds: bool = _value != null and _value.max(low) == _value and _value.min(high) == _value
		return _expect(holds, "be %s ± %s", [expected, margin])

	func _has_type_of(others: Array) -> bool:
		var holds := _value == null or others.all(func(other: Variant) -> bool: return typeof(other) == typeof(_value))
		_expect(holds, "have the type of %s", [others])
		return holds


class GdtTextChain:
	extends GdtChain

	func _init(value: Variant) -> void:
		super(value, [TYPE_STRING, TYPE_STRING_NAME])

	func is_equal(expected: Variant) -> Variant:
		return _reads(expected, DEEP)

	func is_equal_ignoring_case(expected: Variant) -> Variant:
		return _reads(expected, IGNORING_CASE)

	func is_not_equal_ignoring_case(other: Variant) -> Variant:
		return _differs(other, IGNORING_CASE)

	func is_empty() -> Variant:
		return _has_size("==", 0)

	func is_not_empty() -> Variant:
		return _has_size(">", 0)

	func contains(part: String) -> Variant:
		return _expect(_value != null and _value.find(part) >= 0, "contain %s", [part])

	func not_contains(part: String) -> Variant:
		return _expect(_value == null or _value.find(part) < 0, "lack %s", [part])

	func contains_ignoring_case(part: String) -> Variant:
		return _expect(_value != null and _value.findn(part) >= 0, "contain %s in any case", [part])

	func not_contains_ignoring_case(part: String) -> Variant:
		return _expect(_value == null or _value.findn(part) < 0, "lack %s in any case", [part])

	func starts_with(part: String) -> Variant:
		return _expect(_value != null and _value.find(part) == 0, "start with %s", [part])

	func ends_with(part: String) -> Variant:
		return _expect(_value != null and part != "" and _value.ends_with(part), "end with %s", [part])

	## `comparator` is one of [enum GdtUnit.Comparator].
	func has_length(length: int, comparator := 0) -> Variant:
		return _has_size(["==", "<", "<=", ">", ">="][comparator], length)

	func _reads(expected: Variant, mode: int) -> Variant:
		return is_not_null() if _value == null else _equals(str(_value), expected, mode)


class GdtObjectChain:
	extends GdtChain

	func is_same(expected: Variant) -> Variant:
		return _is_same(expected, true)

	func is_not_same(other: Variant) -> Variant:
		return _is_same(other, false)

	func is_instanceof(type: Variant) -> Variant:
		return _expect(_value != null and is_instance_of(_value, type), "be an instance of %s", [type])

	func is_not_instanceof(type: Variant) -> Variant:
		return _expect(not is_instance_of(_value, type), "be no instance of %s", [type])

	func is_inheriting(type: Variant) -> Variant:
		return _expect(_value is Object and _inherits(type), "inherit from %s", [type])

	func is_not_inheriting(type: Variant) -> Variant:
		return _expect(_value is Object and not _inherits(type), "be an object but no %s", [type])

	## `type` may also be the name of a class.
	func _inherits(type: Variant) -> bool:
		if type is not String:
			return is_instance_of(_value, type)
		var script: Script = _value.script
		while script and script.get_global_name() != type:
			script = script.get_base_script()
		return (script != null and type != "") or ClassDB.is_parent_class(Run.class_of(_value), type)
