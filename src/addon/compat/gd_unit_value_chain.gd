extends "gd_unit_check.gd"
## Fluent checks on one value, by gdUnit4's rules. Each returns the chain.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Compare := preload("../runtime/compare.gd")

var _value: Variant
## The types that the entry, such as `assert_int`, takes. Any if empty.
var _types: Array
## A packed array, before it became the array in `_value`.
var _original: Variant


func _init(value: Variant, types: Array) -> void:
	_value = value
	_types = types
	if types and typeof(value) != TYPE_NIL and typeof(value) not in types:
		_check(false, "expected a value of the type %s, got %s", [type_string(types[0]), value])
	elif typeof(value) > TYPE_ARRAY:
		_value = Array(value)
		_original = value


func is_null() -> Variant:
	return _expect(Compare.is_null(_value), "be null")


func is_not_null() -> Variant:
	return _expect(not Compare.is_null(_value), "be a value")


func is_true() -> Variant:
	return _expect(_value is bool and _value, "be true")


func is_false() -> Variant:
	return _expect(_value is bool and not _value, "be false")


func is_equal(...expected: Array) -> Variant:
	return _equals(_operand(expected), GdtValues.GdtMode.DEEP)


func is_equal_ignoring_case(...expected: Array) -> Variant:
	return _equals(_operand(expected), GdtValues.GdtMode.IGNORING_CASE)


func is_not_equal(...other: Array) -> Variant:
	return _differs(_operand(other), GdtValues.GdtMode.DEEP)


func is_not_equal_ignoring_case(...other: Array) -> Variant:
	return _differs(_operand(other), GdtValues.GdtMode.IGNORING_CASE)


func is_same(expected: Variant) -> Variant:
	return _expect(_is_identical(expected), "be the same as %s", [expected])


func is_not_same(other: Variant) -> Variant:
	return _expect(not _is_identical(other), "be another value than %s itself", [other])


func is_less(bound: Variant) -> Variant:
	return _expect(Compare.holds(_value, "<", bound), "be < %s", [bound])


func is_less_equal(bound: Variant) -> Variant:
	return _expect(Compare.holds(_value, "<=", bound), "be <= %s", [bound])


func is_greater(bound: Variant) -> Variant:
	return _expect(Compare.holds(_value, ">", bound), "be > %s", [bound])


func is_greater_equal(bound: Variant) -> Variant:
	return _expect(Compare.holds(_value, ">=", bound), "be >= %s", [bound])


func is_between(low: Variant, high: Variant) -> Variant:
	return _expect(_lies_between(low, high), "be between %s and %s", [low, high])


func is_not_between(low: Variant, high: Variant) -> Variant:
	var is_outside := Compare.holds(_value, "<", low) or Compare.holds(_value, ">", high)
	return _expect(is_outside or _value == null, "be outside %s to %s", [low, high])


## Each axis of a vector has its own margin.
func is_equal_approx(expected: Variant, margin: Variant) -> Variant:
	var low: Variant = expected - margin
	var high: Variant = expected + margin
	var holds: bool = _lies_between(low, high) and (Compare.is_number(_value) or _value.clamp(low, high) == _value)
	return _expect(holds, "be %s ± %s", [expected, margin])


func is_negative() -> Variant:
	return is_less(0)


func is_not_negative() -> Variant:
	return is_greater_equal(0)


func is_zero() -> Variant:
	return _expect(_value != null and is_zero_approx(_value), "be zero")


func is_not_zero() -> Variant:
	return _expect(_value != null and not is_zero_approx(_value), "be other than zero")


func is_even() -> Variant:
	return _expect(_value is int and _value % 2 == 0, "be even")


func is_odd() -> Variant:
	return _expect(_value is int and _value % 2 != 0, "be odd")


func is_in(choices: Array) -> Variant:
	return _expect(choices.has(_value), "be one of %s", [choices])


func is_not_in(choices: Array) -> Variant:
	return _expect(not choices.has(_value), "be none of %s", [choices])


func is_instanceof(type: Variant) -> Variant:
	return _expect(_value != null and is_instance_of(_value, type), "be an instance of %s", [type])


func is_not_instanceof(type: Variant) -> Variant:
	return _expect(not is_instance_of(_value, type), "be no instance of %s", [type])


func is_inheriting(type: Variant) -> Variant:
	return is_instanceof(type)


func is_not_inheriting(type: Variant) -> Variant:
	return _expect(_value is Object and not is_instance_of(_value, type), "be an object but no %s", [type])


func is_empty() -> Variant:
	return has_size(0)


func is_not_empty() -> Variant:
	return _expect(_value != null and len(_value) > 0, "have content")


func has_size(size: int) -> Variant:
	return has_length(size)


## `comparator` is one of [enum GdtUnit.Comparator].
func has_length(size: int, comparator := 0) -> Variant:
	var operator: String = ["==", "<", "<=", ">", ">="][comparator]
	return _expect(
		_value != null and Compare.holds(len(_value), operator, size), "have a size " + operator + " %s", [size]
	)


func starts_with(part: String) -> Variant:
	return _expect(_value != null and _value.find(part) == 0, "start with %s", [part])


func ends_with(part: String) -> Variant:
	return _expect(_value != null and part and _value.ends_with(part), "end with %s", [part])


func contains_ignoring_case(part: String) -> Variant:
	return _expect(_value != null and _value.findn(part) >= 0, "contain %s in any case", [part])


func not_contains_ignoring_case(part: String) -> Variant:
	return _expect(_value == null or _value.findn(part) < 0, "lack %s in any case", [part])


func contains(...wanted: Array) -> Variant:
	return _contains(_value, wanted, GdtValues.GdtMode.DEEP)


func not_contains(...unwanted: Array) -> Variant:
	return _lacks(_value, unwanted, GdtValues.GdtMode.DEEP)


func contains_exactly(...wanted: Array) -> Variant:
	return _equals(GdtValues.items(wanted), GdtValues.GdtMode.DEEP)


func contains_exactly_in_any_order(...wanted: Array) -> Variant:
	return _contains_only(GdtValues.items(wanted), GdtValues.GdtMode.DEEP)


func contains_keys(...wanted: Array) -> Variant:
	return _contains(_keys(), wanted, GdtValues.GdtMode.DEEP)


func not_contains_keys(...unwanted: Array) -> Variant:
	return _lacks(_keys(), unwanted, GdtValues.GdtMode.DEEP)


func contains_key_value(key: Variant, value: Variant) -> Variant:
	return _maps(key, value, GdtValues.GdtMode.DEEP)


func contains_same(...wanted: Array) -> Variant:
	return _contains(_value, wanted, GdtValues.GdtMode.BY_REFERENCE)


func not_contains_same(...unwanted: Array) -> Variant:
	return _lacks(_value, unwanted, GdtValues.GdtMode.BY_REFERENCE)


func contains_same_exactly(...wanted: Array) -> Variant:
	return _equals(GdtValues.items(wanted), GdtValues.GdtMode.BY_REFERENCE)


func contains_same_exactly_in_any_order(...wanted: Array) -> Variant:
	return _contains_only(GdtValues.items(wanted), GdtValues.GdtMode.BY_REFERENCE)


func contains_same_keys(...wanted: Array) -> Variant:
	return _contains(_keys(), wanted, GdtValues.GdtMode.BY_REFERENCE)


func not_contains_same_keys(...unwanted: Array) -> Variant:
	return _lacks(_keys(), unwanted, GdtValues.GdtMode.BY_REFERENCE)


func contains_same_key_value(key: Variant, value: Variant) -> Variant:
	return _maps(key, value, GdtValues.GdtMode.BY_REFERENCE)


func extract(path: String, ...arguments: Array) -> Variant:
	return extractv(GdtValues.extract.bind(path, GdtValues.items(arguments)))


## Replaces each item with what `extractors` take from it.
func extractv(...extractors: Array) -> Variant:
	var extracted := func(item: Variant) -> Variant:
		var values := extractors.map(func(extractor: Callable) -> Variant: return extractor.call(item))
		return values[0] if values.size() == 1 else values
	if _value != null:
		_value = _value.map(extracted)
	return self


func _expect(holds: Variant, claim: String, values := []) -> Variant:
	return _check(true if holds else false, "expected %s to " + claim, [_value] + values)


func _operand(arguments: Array) -> Variant:
	if _types and _types[0] == TYPE_ARRAY:
		return GdtValues.items(arguments)
	return Array(arguments[0]) if _value is Array and typeof(arguments[0]) > TYPE_ARRAY else arguments[0]


func _equals(expected: Variant, mode: GdtValues.GdtMode) -> Variant:
	if GdtValues.equal(_value, expected, mode):
		return _expect(true, "")
	var describe: Variant = Run.module(&"describe")
	var details := {"expected": describe.code(expected), "actual": describe.code(_value)}
	return _check(false, "expected %s, got %s", [expected, _value], details)


func _differs(other: Variant, mode: GdtValues.GdtMode) -> Variant:
	if _types and _types[0] == TYPE_VECTOR2 and _value != null and typeof(other) != typeof(_value):
		return _expect(false, "have the type of %s", [other])
	return _expect(not GdtValues.equal(_value, other, mode), "differ from %s", [other])


func _is_identical(other: Variant) -> bool:
	return GdtValues.identical(_value if _original == null else _original, other)


func _lies_between(low: Variant, high: Variant) -> bool:
	return Compare.holds(_value, ">=", low) and Compare.holds(_value, "<=", high)


func _keys() -> Variant:
	return _value.keys() if _value != null else null


func _contains(pool: Variant, wanted: Array, mode: GdtValues.GdtMode) -> Variant:
	return _expect(
		pool != null and GdtValues.items(wanted).all(_is_in_pool.bind(pool, mode)),
		"contain %s",
		[GdtValues.items(wanted)]
	)


func _lacks(pool: Variant, unwanted: Array, mode: GdtValues.GdtMode) -> Variant:
	var holds: bool = (
		TYPE_STRING in _types if pool == null else not GdtValues.items(unwanted).any(_is_in_pool.bind(pool, mode))
	)
	return _expect(holds, "contain none of %s", [GdtValues.items(unwanted)])


## How often an item occurs does not matter.
func _contains_only(wanted: Array, mode: GdtValues.GdtMode) -> Variant:
	var holds: bool = (
		_value != null and wanted.all(_is_in_pool.bind(_value, mode)) and _value.all(_is_in_pool.bind(wanted, mode))
	)
	return _expect(holds, "contain %s and nothing else", [wanted])


func _maps(key: Variant, value: Variant, mode: GdtValues.GdtMode) -> Variant:
	return _expect(
		_value != null and _value.has(key) and GdtValues.equal(_value[key], value, mode), "map %s to %s", [key, value]
	)


static func _is_in_pool(item: Variant, pool: Variant, mode: GdtValues.GdtMode) -> bool:
	return pool.find(item) >= 0 if Compare.is_text(pool) else GdtValues.has(pool, item, mode)
