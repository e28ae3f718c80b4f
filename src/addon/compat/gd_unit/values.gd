extends RefCounted
## How gdUnit4 compares values and reaches into them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## Flags. gdUnit4 takes a key with the value null for equal to any other key. With `LAX` we do too, for the checks
## that want a difference, so that neither kind of check passes by it.
enum GdtMode { DEEP = 0, IGNORING_CASE = 1, BY_REFERENCE = 2, LAX = 4 }

const Run := preload("../../runtime/run.gd")
const Compare := preload("../../runtime/compare.gd")
const Matcher := preload("../../runtime/matcher.gd")
const Nested := preload("../../runtime/nested.gd")
const GdtBag := preload("../../runtime/bag.gd")
## How far a fingerprint looks into the properties of an object: how many levels, and into how large a collection.
const OBJECT_LEVELS := 3
const LARGEST_PROPERTY := 16
const STRICT_NUMBERS := "gdunit4/report/assert/strict_number_type_compare"
const NOT_AVAILABLE := "n.a."


class GdtTuple:
	var _values: Array

	func _init(given: Array) -> void:
		_values = given

	func values() -> Array:
		return _values

	func _to_string() -> String:
		return "tuple(%s)" % [_values]


## Follows a dotted path of methods and properties.
class GdtExtractor:
	var _names: PackedStringArray
	var _arguments: Array

	func _init(path: String, arguments: Array) -> void:
		_names = path.split(".")
		_arguments = arguments

	func extract_value(value: Variant) -> Variant:
		for name in _names if value != null else PackedStringArray():
			value = Array(value).map(_member.bind(name)) if typeof(value) >= TYPE_ARRAY else _member(value, name)
		return str(value) if value is StringName else value

	func _member(holder: Variant, name: String) -> Variant:
		var object: Object = holder if is_instance_valid(holder) else null
		if object and object.has_method(name):
			return object.callv(name, _arguments)
		return object.get(name) if object and object.get(name) != null else NOT_AVAILABLE


## Objects are equal when their properties and children are, and `1` is not `1.0`.
static func equal(a: Variant, b: Variant, mode: int = GdtMode.DEEP, seen := {}) -> bool:
	for pair: Array in [[a, b], [b, a]]:
		if Matcher.is_matcher(pair[0]):
			return pair[0].matches(pair[1])
		if is_custom_matcher(pair[0]):
			return pair[0].is_match(pair[1])
	if Compare.is_text(a) and Compare.is_text(b):
		return a.to_lower() == b.to_lower() if mode & GdtMode.IGNORING_CASE and a is String else a == b
	if typeof(a) != typeof(b):
		if TYPE_STRING_NAME in [typeof(a), typeof(b)] and TYPE_NIL not in [typeof(a), typeof(b)]:
			return Run.check(false, "", "cannot compare %s with %s", [a, b])
		var is_strict: bool = ProjectSettings.get_setting(STRICT_NUMBERS, true)
		return not is_strict and Compare.is_number(a) and Compare.equal(a, b)
	if Compare.equal(a, b):
		return true
	match typeof(a):
		TYPE_ARRAY, TYPE_DICTIONARY:
			return _equal_entries(a, b, mode, seen)
		TYPE_OBJECT:
			return not mode & GdtMode.BY_REFERENCE and _equal_objects(a, b, mode, seen)
	return false


## For the chains, whose own `is_same` hides the global one.
static func identical(a: Variant, b: Variant) -> bool:
	return is_same(a, b)


## For counting the items of `pool` that equal a value.
static func bag(pool: Array, mode: int) -> GdtBag:
	var fingerprint := func(value: Variant) -> Variant:
		return _fingerprint(value, mode, -1) if Nested.is_plain(value) else null
	return GdtBag.new(pool, func(item: Variant, wanted: Variant) -> bool: return equal(item, wanted, mode), fingerprint)


## The items of a check, which may be given one by one or as one array.
static func items(arguments: Array) -> Array:
	return Array(arguments[0]) if arguments.size() == 1 and typeof(arguments[0]) >= TYPE_ARRAY else arguments


## Having an `is_match` is not enough: input events have one too.
static func is_custom_matcher(value: Variant) -> bool:
	var script: Script = value.script if is_instance_valid(value) else null
	while script and script.get_global_name() != &"GdUnitArgumentMatcher":
		script = script.get_base_script()
	return script != null


## Null for a value that may equal unlike ones. `levels` is negative outside objects, where everything counts.
static func _fingerprint(value: Variant, mode: int, levels: int) -> Variant:
	if Matcher.is_matcher(value) or is_custom_matcher(value):
		return null
	if is_instance_valid(value) and not mode & GdtMode.BY_REFERENCE:
		if levels == 0 or Run.class_of(value) == "GDScriptNativeClass":
			return 0
		return _entries_fingerprint(_state(value), mode, OBJECT_LEVELS if levels < 0 else levels)
	if not Nested.is_container(value):
		return GdtBag.fingerprint_of(value)
	if mode & GdtMode.LAX and value is Dictionary and null in value.values():
		return null
	if levels == 0 or (levels > 0 and value.size() > LARGEST_PROPERTY):
		return value.size()
	return _entries_fingerprint(value, mode, levels)


static func _entries_fingerprint(entries: Variant, mode: int, levels: int) -> Variant:
	var sum := 0
	for key: Variant in Nested.keys_of(entries):
		var part: Variant = _fingerprint(entries[key], mode, levels - 1)
		if part == null:
			return null
		sum += hash([hash(key), part])
	return sum


static func _equal_entries(a: Variant, b: Variant, mode: int, seen: Dictionary) -> bool:
	if a.size() != b.size() or (a is Dictionary and not mode & GdtMode.LAX and not b.has_all(a.keys())):
		return false
	if not (Nested.is_plain(a) or Nested.is_plain(b)):
		return Run.check(false, "", "cannot compare %s with %s, which contain themselves: use assert_eq", [a, b])
	for key: Variant in Nested.keys_of(a):
		var other: Variant = b.get(key)
		var is_plainly_equal: bool = typeof(other) < TYPE_OBJECT and typeof(a[key]) == typeof(other) and a[key] == other
		if not is_plainly_equal and not equal(a[key], other, mode, seen):
			return false
	return true


static func _equal_objects(a: Variant, b: Variant, mode: int, seen: Dictionary) -> bool:
	if not (is_instance_valid(a) and is_instance_valid(b)):
		return false
	if "GDScriptNativeClass" in [Run.class_of(a), Run.class_of(b)]:
		return Run.check(false, "", "cannot compare %s with %s: use is_same for an engine class", [a, b])
	if seen.has([a, b]):
		return true
	seen[[a, b]] = true
	return equal(_state(a), _state(b), mode, seen)


static func _state(object: Object) -> Dictionary:
	var state := {"/class": object.get_class(), "/script": str(object.get_script())}
	for property in object.get_property_list():
		var name: String = property["name"]
		var value: Variant = object.get(name) if property["usage"] else null
		var is_code: bool = typeof(value) == TYPE_CALLABLE or (is_instance_valid(value) and value is Script)
		if not is_code and not name.begins_with("metadata/_gdt"):
			state[name] = value
	if object is Node or object is TreeItem:
		state["/children"] = object.call(&"get_children")
	return state
