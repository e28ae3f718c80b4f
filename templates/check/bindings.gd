extends RefCounted
## Reads what extensions have told `ClassDB`. The tool makes sense of it.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded")


static func extension_classes() -> PackedStringArray:
	var classes: PackedStringArray = Array(ClassDB.get_class_list()).filter(_is_from_extension)
	classes.sort()
	return classes


static func engine_base(type: StringName) -> StringName:
	while _is_from_extension(type):
		type = ClassDB.get_parent_class(type)
	return type


static func is_for_editor(type: StringName) -> bool:
	if ClassDB.class_get_api_type(type) == ClassDB.API_EDITOR_EXTENSION:
		return true
	return ClassDB.class_get_api_type(engine_base(type)) == ClassDB.API_EDITOR


static func has_accessors(type: StringName, property: StringName) -> bool:
	var setter: StringName = ClassDB.class_get_property_setter(type, property)
	return not setter.is_empty() and not ClassDB.class_get_property_getter(type, property).is_empty()


static func names(members: Array) -> Array:
	return members.map(func(member: Dictionary) -> String: return member["name"])


static func describe(type: String) -> Dictionary:
	var ancestors: Array[StringName] = []
	var ancestor: StringName = ClassDB.get_parent_class(type)
	while not ancestor.is_empty():
		ancestors.append(ancestor)
		ancestor = ClassDB.get_parent_class(ancestor)
	var properties: Array[Dictionary] = []
	for property: Dictionary in ClassDB.class_get_property_list(type, true):
		var setter: StringName = ClassDB.class_get_property_setter(type, property["name"])
		var getter: StringName = ClassDB.class_get_property_getter(type, property["name"])
		properties.append({"value": _value(property), "setter": setter, "getter": getter})
	var constants: Array[Dictionary] = []
	for name: String in ClassDB.class_get_integer_constant_list(type, true):
		var of_enum: StringName = ClassDB.class_get_integer_constant_enum(type, name, true)
		constants.append({"name": name, "value": ClassDB.class_get_integer_constant(type, name), "of_enum": of_enum})
	return {
		"name": type,
		"ancestors": ancestors,
		"can_be_made": ClassDB.can_instantiate(type),
		"methods": ClassDB.class_get_method_list(type, true).map(_function),
		"signals": ClassDB.class_get_signal_list(type, true).map(_function),
		"properties": properties,
		"constants": constants,
	}


static func describe_with_inherited(type: String) -> Dictionary:
	var parent: StringName = ClassDB.get_parent_class(type)
	var inherited: Array = Array(ClassDB.class_get_integer_constant_list(parent))
	inherited += names(ClassDB.class_get_method_list(parent) + ClassDB.class_get_signal_list(parent))
	inherited += names(ClassDB.class_get_property_list(parent))
	return describe(type).merged({"inherited": inherited})


static func _is_from_extension(type: StringName) -> bool:
	return ClassDB.class_get_api_type(type) in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]


static func _function(function: Dictionary) -> Dictionary:
	return {
		"name": function["name"],
		"flags": function["flags"],
		"arguments": function["args"].map(_value),
		"defaults": function["default_args"].map(func(value: Variant) -> String: return var_to_str(value)),
		"result": _value(function["return"]),
	}


static func _value(info: Dictionary) -> Dictionary:
	return info.merged({"type": type_string(info["type"])}, true)
