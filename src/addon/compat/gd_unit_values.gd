extends RefCounted
## How gdUnit4 compares values and reaches into them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

enum GdtMode { DEEP, IGNORING_CASE, BY_REFERENCE }

const Compare := preload("../runtime/compare.gd")
const Matcher := preload("../runtime/matcher.gd")
const STRICT_NUMBERS := "gdunit4/report/assert/strict_number_type_compare"
const NOT_AVAILABLE := "n.a."


## Objects are equal when their properties and children are, and `1` is not `1.0`.
static func equal(a: Variant, b: Variant, mode := GdtMode.DEEP, seen: Array = []) -> bool:
	for pair: Array in [[a, b], [b, a]]:
		if Matcher.is_matcher(pair[0]):
			return pair[0]._matches(pair[1])
		if is_instance_valid(pair[0]) and _is_custom_matcher(pair[0].script):
			return pair[0].is_match(pair[1])
	if Compare.is_text(a) and Compare.is_text(b):
		return a.nocasecmp_to(b) == 0 if mode == GdtMode.IGNORING_CASE else a == b
	if typeof(a) != typeof(b):
		var is_strict: bool = ProjectSettings.get_setting(STRICT_NUMBERS, true)
		return not is_strict and Compare.is_number(a) and Compare.equal(a, b)
	if a == b:
		return true
	match typeof(a):
		TYPE_ARRAY, TYPE_DICTIONARY:
			return _equal_entries(a, b, mode, seen)
		TYPE_OBJECT:
			return mode != GdtMode.BY_REFERENCE and _equal_objects(a, b, mode, seen)
	return false


## For the chain, whose own `is_same` hides the global one.
static func identical(a: Variant, b: Variant) -> bool:
	return is_same(a, b)


static func has(pool: Variant, wanted: Variant, mode: GdtMode) -> bool:
	return Array(pool).any(func(item: Variant) -> bool: return equal(item, wanted, mode))


## A check that takes its items one by one also takes them as one array.
static func items(arguments: Array) -> Array:
	return Array(arguments[0]) if arguments.size() == 1 and typeof(arguments[0]) >= TYPE_ARRAY else arguments


## Follows a dotted `path` of methods and properties.
static func extract(value: Variant, path: String, arguments: Array) -> Variant:
	for name in path.split("."):
		if value == null:
			return null
		if value is Array:
			value = value.map(func(item: Variant) -> Variant: return extract(item, name, arguments))
		elif value is Object and value.has_method(name):
			value = value.callv(name, arguments)
		elif value is Object and name in value:
			value = value.get(name)
		else:
			return NOT_AVAILABLE
	return value


## Having an `is_match` is not enough: input events have one too.
static func _is_custom_matcher(script: Script) -> bool:
	if script == null:
		return false
	return script.get_global_name() == &"GdUnitArgumentMatcher" or _is_custom_matcher(script.get_base_script())


static func _equal_entries(a: Variant, b: Variant, mode: GdtMode, seen: Array) -> bool:
	if a.size() != b.size() or (a is Dictionary and not b.has_all(a.keys())):
		return false
	var keys: Array = a.keys() if a is Dictionary else range(a.size())
	return keys.all(func(key: Variant) -> bool: return equal(a[key], b[key], mode, seen))


static func _equal_objects(a: Variant, b: Variant, mode: GdtMode, seen: Array) -> bool:
	if not (is_instance_valid(a) and is_instance_valid(b)):
		return false
	if [a, b] in seen:
		return true
	seen.append([a, b])
	return (
		a.get_class() == b.get_class() and a.get_script() == b.get_script() and equal(_state(a), _state(b), mode, seen)
	)


static func _state(object: Object) -> Dictionary:
	var state := {}
	for property in object.get_property_list():
		var name: String = property["name"]
		var value: Variant = object.get(name) if property["usage"] else null
		var is_code: bool = typeof(value) == TYPE_CALLABLE or (is_instance_valid(value) and value is Script)
		if not is_code and not name.begins_with("metadata/_gdt"):
			state[name] = value
	if object is Node or object is TreeItem:
		state["/children"] = object.call(&"get_children")
	return state
