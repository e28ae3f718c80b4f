extends RefCounted
## How gdUnit4 compares values and reaches into them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## Flags. gdUnit4 takes a key with the value null for equal to any other key. With `LAX` we do too, for the checks
## that want a difference, so that neither kind of check passes by it.
enum GdtMode { DEEP = 0, IGNORING_CASE = 1, BY_REFERENCE = 2, LAX = 4 }

const Run := preload("../../runtime/run.gd")
const Compare := preload("../../runtime/compare.gd")
const Matcher := preload("../../runtime/matcher.gd")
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
static func equal(a: Variant, b: Variant, mode: int = GdtMode.DEEP, seen: Array = []) -> bool:
	for pair: Array in [[a, b], [b, a]]:
		if Matcher.is_matcher(pair[0]):
			return pair[0]._matches(pair[1])
		if is_custom_matcher(pair[0]):
			return pair[0].is_match(pair[1])
	if Compare.is_text(a) and Compare.is_text(b):
		return a.to_lower() == b.to_lower() if mode & GdtMode.IGNORING_CASE and a is String else a == b
	if typeof(a) != typeof(b):
		if TYPE_STRING_NAME in [typeof(a), typeof(b)] and TYPE_NIL not in [typeof(a), typeof(b)]:
			return Run.check(false, "", "cannot compare %s with %s", [a, b])
		var is_strict: bool = ProjectSettings.get_setting(STRICT_NUMBERS, true)
		return not is_strict and Compare.is_number(a) and Compare.equal(a, b)
	if a == b:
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


static func is_among(wanted: Variant, pool: Array, mode: int) -> bool:
	# All are compared, because one that cannot be fails the test.
	return count(wanted, pool, mode) > 0


static func count(wanted: Variant, pool: Array, mode: int) -> int:
	return pool.filter(func(item: Variant) -> bool: return equal(item, wanted, mode)).size()


## Those given one by one, or as one array.
static func items(arguments: Array) -> Array:
	return Array(arguments[0]) if arguments.size() == 1 and typeof(arguments[0]) >= TYPE_ARRAY else arguments


## Having an `is_match` is not enough: input events have one too.
static func is_custom_matcher(value: Variant) -> bool:
	var script: Script = value.script if is_instance_valid(value) else null
	while script and script.get_global_name() != &"GdUnitArgumentMatcher":
		script = script.get_base_script()
	return script != null


static func _equal_entries(a: Variant, b: Variant, mode: int, seen: Array) -> bool:
	if a.size() != b.size() or (a is Dictionary and not mode & GdtMode.LAX and not b.has_all(a.keys())):
		return false
	var keys: Array = a.keys() if a is Dictionary else range(a.size())
	return keys.all(func(key: Variant) -> bool: return equal(a[key], b.get(key), mode, seen))


static func _equal_objects(a: Variant, b: Variant, mode: int, seen: Array) -> bool:
	if not (is_instance_valid(a) and is_instance_valid(b)):
		return false
	if "GDScriptNativeClass" in [Run.class_of(a), Run.class_of(b)]:
		return Run.check(false, "", "cannot compare %s with %s: use is_same for an engine class", [a, b])
	if [a, b] in seen:
		return true
	seen.append([a, b])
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
