extends RefCounted
## What GUT's `compare_deep` gives.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const Compare := preload("../../runtime/compare.gd")
const Nested := preload("../../runtime/nested.gd")

var are_equal := true
## For arrays and dictionaries, the comparison of each index or key that differs.
var differences: Dictionary:
	get = _differences
## Whether a collection in the first value has null as its counterpart, which is an error in GUT.
var meets_null := false
var max_differences := 30
var summary: String:
	get = _to_string
var _values: Array


func _init(a: Variant, b: Variant, is_nested := false) -> void:
	_values = [a, b]
	if Nested.is_plain(a) or Nested.is_plain(b):
		_compare(a, b, is_nested)
	else:
		are_equal = Compare.equal(a, b)


func _to_string() -> String:
	return Run.module(&"describe").fill("%s == %s" if are_equal else "%s != %s", _values)


func _compare(a: Variant, b: Variant, is_nested: bool) -> void:
	if not Nested.is_container(a) or typeof(a) != typeof(b):
		# Within a collection, `1` is not `1.0`.
		var mixes_numbers := is_nested and Compare.is_number(a) and typeof(a) != typeof(b)
		are_equal = are_equal and not mixes_numbers and Compare.equal(a, b)
		meets_null = meets_null or (Nested.is_container(a) and typeof(b) == TYPE_NIL)
		return
	are_equal = are_equal and a.size() == b.size()
	for key: Variant in a if a is Dictionary else mini(a.size(), b.size()):
		if a is Dictionary and not b.has(key):
			are_equal = false
		elif typeof(a[key]) >= TYPE_OBJECT or (are_equal and (typeof(a[key]) != typeof(b[key]) or a[key] != b[key])):
			_compare(a[key], b[key], true)


func _differences() -> Dictionary:
	var found := {}
	var a: Variant = _values[0]
	var b: Variant = _values[1]
	if are_equal or not Nested.is_container(a) or typeof(a) != typeof(b):
		return found
	for key: Variant in a.merged(b) if a is Dictionary else maxi(a.size(), b.size()):
		var left: Variant = a[key] if Nested.has_key(a, key) else null
		var right: Variant = b[key] if Nested.has_key(b, key) else null
		var comparison: Variant = get_script().new(left, right, true)
		comparison.are_equal = comparison.are_equal and Nested.has_key(a, key) and Nested.has_key(b, key)
		if not comparison.are_equal:
			found[key] = comparison
	return found
