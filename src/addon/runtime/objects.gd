extends RefCounted
## Checks on an object's properties and connections.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Compare := preload("compare.gd")


static func exports(object: Object, name: String, type: int, msg: String) -> bool:
	var property := _property(object, name)
	if not property:
		return false
	if not property["usage"] & PROPERTY_USAGE_EDITOR:
		return Run.check(false, msg, "expected %s to be exported", [name])
	var types := [name, type_string(type), type_string(property["type"])]
	return Run.check(property["type"] == type, msg, "expected %s to be exported as %s, got %s", types)


static func has_default(object: Object, name: String, expected: Variant, msg: String) -> bool:
	if not _property(object, name):
		return false
	var script: GDScript = object.get_script()
	var fresh: Object = script.new() if script else ClassDB.instantiate(object.get_class())
	var actual: Variant = fresh.get(name)
	var template := "expected a new instance's %s to be %s, got %s"
	var holds := Compare.equal(actual, expected)
	if not holds:
		template += Run.module(&"describe").hidden_differences(actual, expected).replace("%", "%%")
	Run.check(holds, msg, template, [name, expected, actual])
	Run.release([fresh])
	return holds


static func is_read_only(object: Object, name: String, msg: String) -> bool:
	var property := _property(object, name)
	if not property:
		return false
	var old: Variant = object.get(name)
	var others := _other_values(old, property)
	for other: Variant in others:
		object.set(name, other)
		var now: Variant = object.get(name)
		if not Compare.equal(now, old):
			object.set(name, old)
			return Run.check(false, msg, "expected %s to be read-only, but it went from %s to %s", [name, old, now])
	return Run.check(not others.is_empty(), msg, "cannot make another value to write to %s", [name])


static func has_range(object: Object, name: String, low: float, high: float, msg: String) -> bool:
	var property := _property(object, name)
	if not property:
		return false
	if property["hint"] != PROPERTY_HINT_RANGE:
		return Run.check(false, msg, "expected %s to be exported with a range", [name])
	var bounds := Array(str(property["hint_string"]).split_floats(",").slice(0, 2))
	# The engine keeps the bounds as text, so ours go through text as well.
	var holds := bounds == [str(low).to_float(), str(high).to_float()]
	return Run.check(holds, msg, "expected %s to have the range %s, got %s", [name, [low, high], bounds])


static func has_accessors(object: Object, name: String, initial: Variant, other: Variant, msg: String) -> bool:
	var getter := ("get_" if object.has_method("get_" + name) else "is_") + name
	if not object.has_method(getter) or not object.has_method("set_" + name):
		return Run.check(false, msg, "expected %s to have %s and %s", [object, "get_" + name, "set_" + name])
	var starts_right := Compare.check(object.call(getter), "==", initial, msg)
	object.call("set_" + name, other)
	return Compare.check(object.call(getter), "==", other, msg) and starts_right


static func is_linked(source: Object, target: Object, name: StringName, method: StringName, wanted: bool) -> bool:
	if not source.has_signal(name):
		return Run.check(false, "", "%s has no signal %s", [source, str(name)])
	var reaches := func(connection: Dictionary) -> bool:
		var callable: Callable = connection["callable"]
		return callable.get_object() == target and (method.is_empty() or callable.get_method() == method)
	var template := "expected %%s %s be connected to %%s" % ("to" if wanted else "not to")
	return Run.check(source.get_signal_connection_list(name).any(reaches) == wanted, "", template, [str(name), target])


## Fails the test, and is empty, if there is no such property.
static func _property(object: Object, name: String) -> Dictionary:
	for property: Dictionary in object.get_property_list() if object else []:
		if property["name"] == name:
			return property
	Run.check(false, "", "%s has no property %s", [object, name])
	return {}


## Several, because a setter that clamps may refuse some.
static func _other_values(value: Variant, property: Dictionary) -> Array:
	var others := []
	match typeof(value):
		TYPE_NIL:
			others = [1] if property["type"] == TYPE_NIL else _instance_of(property["class_name"])
		TYPE_OBJECT:
			others = [null]
		TYPE_BOOL:
			others = [not value]
		TYPE_INT, TYPE_FLOAT:
			others = [value + 1, value - 1]
		TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH:
			others = [type_convert(str(value) + "x", typeof(value))]
		TYPE_DICTIONARY:
			others = [value.duplicate()]
			if value:
				others[0].clear()
			elif not value.is_typed():
				others[0]["x"] = 1
		var type when type >= TYPE_ARRAY:
			others = [value.duplicate()]
			others[0].resize(value.size() + 1)
		_:
			var first_number := RegEx.create_from_string(r"\([^,)]+")
			for number: String in ["(0", "(1"]:
				others.append(str_to_var(first_number.sub(var_to_str(value), number)))
	return others.filter(func(other: Variant) -> bool: return not Compare.equal(other, value))


static func _instance_of(type: StringName) -> Array:
	for global in ProjectSettings.get_global_class_list():
		if global["class"] == type:
			var script: GDScript = load(global["path"])
			return [Run.own(script.new())]
	return [Run.own(ClassDB.instantiate(type))] if ClassDB.can_instantiate(type) else []
