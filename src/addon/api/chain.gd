extends RefCounted
## Fluent checks on one value. Each records a failure like the flat assertion behind it, and returns the chain.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtPlainChain := preload("chain.gd")
const Flat := preload("value_assertions.gd")
const Run := preload("../runtime/run.gd")

var _value: Variant
var _tolerance: float
var _spreads_arrays: bool


func _init(value: Variant, tolerance := 1e-6, spreads_arrays := false) -> void:
	_value = value
	_tolerance = tolerance
	_spreads_arrays = spreads_arrays


func is_equal_to(expected: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_eq(_value, expected, msg))


func is_not_equal_to(expected: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_ne(_value, expected, msg))


func is_null(msg := "") -> GdtPlainChain:
	return _then(Flat.assert_null(_value, msg))


func is_not_null(msg := "") -> GdtPlainChain:
	return _then(Flat.assert_not_null(_value, msg))


func is_true(msg := "") -> GdtPlainChain:
	return _then(Flat.assert_true(_value, msg))


func is_false(msg := "") -> GdtPlainChain:
	return _then(Flat.assert_false(_value, msg))


func is_greater_than(bound: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_gt(_value, bound, msg))


func is_less_than(bound: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_lt(_value, bound, msg))


func is_gte(bound: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_gte(_value, bound, msg))


func is_lte(bound: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_lte(_value, bound, msg))


func is_between(low: Variant, high: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_between(_value, low, high, msg))


func is_same(expected: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_same(_value, expected, msg))


func is_not_same(expected: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_not_same(_value, expected, msg))


func is_instance_of(klass: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_is(_value, klass, msg))


func is_not_instanceof(klass: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_is_not(_value, klass, msg))


## `tolerance` defaults to 1e-6, or to 1e-5 for vectors and in [GdTestCompatGdUnit].
func is_equal_approx(expected: Variant, tolerance: Variant = null, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_approx(_value, expected, _tolerance if tolerance == null else tolerance, msg))


func is_in(collection: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_has(collection, _value, msg))


func is_not_in(collection: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_not_has(collection, _value, msg))


func is_even(msg := "") -> GdtPlainChain:
	return _holds(_value is int and _value % 2 == 0, "even", msg)


func is_odd(msg := "") -> GdtPlainChain:
	return _holds(_value is int and _value % 2 != 0, "odd", msg)


func is_nan(msg := "") -> GdtPlainChain:
	return _holds(_value is float and _value != _value, "NaN", msg)


func is_inf(msg := "") -> GdtPlainChain:
	return _holds(_value is float and absf(_value) == INF, "infinite", msg)


func has_size(size: int, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").size(_value, "==", size, msg))


func is_empty(msg := "") -> GdtPlainChain:
	return has_size(0, msg)


func is_not_empty(msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").size(_value, ">", 0, msg))


## An element, key or substring. After `assert_array`, an array stands for each of its items.
func contains(item: Variant, msg := "") -> GdtPlainChain:
	return _each(_items(item), true, msg)


func not_contains(item: Variant, msg := "") -> GdtPlainChain:
	return _each(_items(item), false, msg)


func contains_exactly(items: Array, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").same_items(_value, items, true, msg))


func contains_exactly_in_any_order(items: Array, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").same_items(_value, items, false, msg))


func contains_keys(keys: Array, msg := "") -> GdtPlainChain:
	return _each(keys, true, msg)


func not_contains_keys(keys: Array, msg := "") -> GdtPlainChain:
	return _each(keys, false, msg)


func contains_key_value(key: Variant, value: Variant, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_has(_value, key, msg) and Flat.assert_eq(_value[key], value, msg))


func starts_with(part: String, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_string_starts_with(_value, part, msg))


func ends_with(part: String, msg := "") -> GdtPlainChain:
	return _then(Flat.assert_string_ends_with(_value, part, msg))


func contains_ignoring_case(part: String, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").text(_value, &"containsn", part, true, "contain, in any case,", msg))


func is_equal_ignoring_case(text: String, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").text(_value, &"nocasecmp_to", text, true, "equal, in any case,", msg))


func not_contains_ignoring_case(part: String, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").text(_value, &"containsn", part, false, "contain, in any case,", msg))


func is_not_equal_ignoring_case(text: String, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").text(_value, &"nocasecmp_to", text, false, "equal, in any case,", msg))


func matches(regex: String, msg := "") -> GdtPlainChain:
	return _then(Run.module(&"measure").matches(_value, regex, msg))


func is_equal(expected: Variant, msg := "") -> GdtPlainChain:
	return is_equal_to(expected, msg)


func is_not_equal(expected: Variant, msg := "") -> GdtPlainChain:
	return is_not_equal_to(expected, msg)


func is_greater(bound: Variant, msg := "") -> GdtPlainChain:
	return is_greater_than(bound, msg)


func is_greater_equal(bound: Variant, msg := "") -> GdtPlainChain:
	return is_gte(bound, msg)


func is_less(bound: Variant, msg := "") -> GdtPlainChain:
	return is_less_than(bound, msg)


func is_less_equal(bound: Variant, msg := "") -> GdtPlainChain:
	return is_lte(bound, msg)


func does_not_contain(item: Variant, msg := "") -> GdtPlainChain:
	return not_contains(item, msg)


func has_length(length: int, msg := "") -> GdtPlainChain:
	return has_size(length, msg)


func is_instanceof(klass: Variant, msg := "") -> GdtPlainChain:
	return self.is_instance_of(klass, msg)


func is_zero(msg := "") -> GdtPlainChain:
	return is_equal_to(0, msg)


func is_not_zero(msg := "") -> GdtPlainChain:
	return _holds((_value is int or _value is float) and _value != 0, "a number other than 0", msg)


func is_negative(msg := "") -> GdtPlainChain:
	return is_less_than(0, msg)


func is_not_negative(msg := "") -> GdtPlainChain:
	return is_gte(0, msg)


func _then(_held: bool) -> GdtPlainChain:
	return self


func _holds(holds: bool, quality: String, msg: String) -> GdtPlainChain:
	return _then(Run.check(holds, msg, "expected %s to be " + quality, [_value]))


func _items(item: Variant) -> Array:
	return Array(item) if _spreads_arrays and typeof(item) >= TYPE_ARRAY else [item]


func _each(items: Array, wanted: bool, msg: String) -> GdtPlainChain:
	Run.module(&"measure").has_each(_value, items, wanted, msg)
	return self
