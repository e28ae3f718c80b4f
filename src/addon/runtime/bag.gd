extends RefCounted
## The items of an array, sorted by fingerprint so that finding one does not mean comparing it with all.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Nested := preload("nested.gd")
## So few items are quicker to compare than to sort.
const FEW := 32

var _equal: Callable
var _fingerprint: Callable
## Each group holds items that are equal.
var _groups: Array[Array] = []
var _groups_by_fingerprint: Dictionary[int, Array] = {}
var _unsorted_groups: Array[Array] = []


## `equal` takes an item and a wanted value. `fingerprint` gives equal values the same number, or null to a value
## that has to be compared with all.
func _init(items: Array, equal: Callable, fingerprint: Callable = fingerprint_of) -> void:
	_equal = equal
	_fingerprint = fingerprint
	for item: Variant in items:
		var number: Variant = fingerprint.call(item) if items.size() > FEW else null
		if number == null:
			_start_group(item, _unsorted_groups)
		else:
			_sort_in(item, _groups_by_fingerprint.get_or_add(number, []))


## A number that is the same for all values that any of our comparisons takes for equal. Objects count by identity.
static func fingerprint_of(value: Variant, levels: int = -1) -> int:
	match typeof(value):
		TYPE_INT, TYPE_FLOAT:
			# `hash` would tell 1 from 1.0, and round a float to 32 bits. Adding zero turns -0.0 into 0.0.
			return 0 if is_nan(value) else hash(var_to_bytes(float(value) + 0.0))
		TYPE_NIL, TYPE_OBJECT:
			return hash(value) if is_instance_valid(value) else 0
		TYPE_ARRAY, TYPE_DICTIONARY:
			if levels < 0:
				levels = Nested.PLAIN_LEVELS if Nested.is_plain(value) else 2
			var sum: int = value.size()
			for key: Variant in Nested.keys_of(value) if levels > 0 else 0:
				sum += hash([hash(key), fingerprint_of(value[key], levels - 1)])
			return sum
	return hash(value)


func count(wanted: Variant) -> int:
	var found := 0
	for group: Array in _candidates(wanted):
		if group and _equal.call(group[0], wanted):
			found += group.size()
	return found


## Removes one item that equals `wanted`, and says whether there was one.
func take(wanted: Variant) -> bool:
	for group: Array in _candidates(wanted):
		if group and _equal.call(group[0], wanted):
			group.pop_back()
			return true
	return false


func remaining() -> Array:
	var items := []
	for group in _groups:
		items.append_array(group)
	return items


func _sort_in(item: Variant, alike: Array) -> void:
	for group: Array in alike:
		if is_same(group[0], item) or _equal.call(group[0], item):
			group.append(item)
			return
	_start_group(item, alike)


func _start_group(item: Variant, alike: Array) -> void:
	_groups.append([item])
	alike.append(_groups.back())


func _candidates(wanted: Variant) -> Array:
	var number: Variant = _fingerprint.call(wanted) if _groups_by_fingerprint else null
	return _groups if number == null else _groups_by_fingerprint.get(number, []) + _unsorted_groups
