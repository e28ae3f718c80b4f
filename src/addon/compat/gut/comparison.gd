extends RefCounted
## What GUT's `compare_deep` gives.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const Compare := preload("../../runtime/compare.gd")

var are_equal: bool
## For arrays and dictionaries, the comparison of each index or key that differs.
var differences := {}
## Whether a collection in the first value has null as its counterpart, which is an error in GUT.
var meets_null := false
var max_differences := 30
var summary: String:
	get = _to_string
var _values: Array


func _init(a: Variant, b: Variant, is_nested := false) -> void:
	_values = [a, b]
	if typeof(a) == typeof(b) and typeof(a) in [TYPE_ARRAY, TYPE_DICTIONARY]:
		_compare_entries(_entries(a), _entries(b))
	else:
		# Within a collection, `1` is not `1.0`.
		var mixes_numbers := is_nested and Compare.is_number(a) and typeof(a) != typeof(b)
		are_equal = not mixes_numbers and Compare.equal(a, b)
		meets_null = typeof(a) in [TYPE_ARRAY, TYPE_DICTIONARY] and typeof(b) == TYPE_NIL


func _to_string() -> String:
	return Run.module(&"describe").fill("%s == %s" if are_equal else "%s != %s", _values)


func _compare_entries(a: Dictionary, b: Dictionary) -> void:
	for key: Variant in a.merged(b):
		var comparison: Variant = get_script().new(a.get(key), b.get(key), true)
		comparison.are_equal = comparison.are_equal and a.has(key) and b.has(key)
		meets_null = meets_null or (comparison.meets_null and b.has(key))
		if not comparison.are_equal:
			differences[key] = comparison
	are_equal = differences.is_empty()


static func _entries(collection: Variant) -> Dictionary:
	var entries := {}
	for key: Variant in collection.keys() if collection is Dictionary else range(collection.size()):
		entries[key] = collection[key]
	return entries
