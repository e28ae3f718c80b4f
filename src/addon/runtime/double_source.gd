extends RefCounted
## Writes and compiles the subclass that doubles a script or an engine class.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Lookup := preload("double_lookup.gd")
const META := &"_gdt_double"
## `super` cannot be called with an array, so each count of arguments needs a line of its own.
const MAX_REST_ARGUMENTS := 16
const HEADER := """extends %s
@warning_ignore_start("untyped_declaration", "unsafe_method_access", "unsafe_call_argument", "return_value_discarded")
@warning_ignore_start("native_method_override", "redundant_await", "unassigned_variable", "int_as_enum_without_cast")
@warning_ignore_start("enum_variable_without_default", "confusable_identifier", "unsafe_property_access")
"""

## Null if the subclass did not compile.
var compiled: GDScript
## The description of each doubled method. "returns" is its return type as written. "misses_calls" marks the engine's
## methods and static ones, which a caller that knows the type reaches without asking the double.
var methods: Dictionary = {}
var constructor: Dictionary = {}
## Whether the doubled class has no script.
var is_native: bool
var _source := ""


## `type` is a script, or the name of an engine class.
func _init(type: Variant) -> void:
	is_native = type is not GDScript
	_source = HEADER % (type if is_native else Lookup.reference_to(type))


static func is_static(method: Dictionary) -> bool:
	return method["flags"] & METHOD_FLAG_STATIC != 0


static func accepts_count(method: Dictionary, count: int) -> bool:
	return count in _counts(method)


## Doubles the abstract methods, and those whose description `accepts` takes.
func add_script_methods(script: GDScript, accepts: Callable) -> void:
	for method in script.get_script_method_list():
		var name: String = method["name"]
		var is_abstract: bool = method["flags"] & METHOD_FLAG_VIRTUAL_REQUIRED
		if name == "_init":
			constructor = constructor if constructor else method
		elif not methods.has(name) and not name.begins_with("@") and (is_abstract or accepts.call(method)):
			var facts := {"returns": Lookup.written_return_type(script, name), "misses_calls": is_static(method)}
			_add(method.merged(facts), "" if is_abstract else "await super.%s(%%s)" % name)


## `accepts` gets the name of each public method, and of the class that declares it.
func add_engine_methods(type: StringName, accepts: Callable) -> void:
	while type:
		for method in ClassDB.class_get_method_list(type, true):
			var name: String = method["name"]
			if not (methods.has(name) or name.begins_with("_") or is_static(method)) and accepts.call(name, type):
				var facts := {"returns": _engine_return_type(method["return"]), "misses_calls": true}
				_add(method.merged(facts), "await super.%s(%%s)" % name)
		type = ClassDB.get_parent_class(type)


## Whether the calls of `method` may be counted, or those of all methods if that is empty.
func can_count(method := "") -> bool:
	return not (methods[method]["misses_calls"] if method else is_native)


func compile() -> void:
	var script := GDScript.new()
	script.source_code = _source + _constructor_code()
	if script.reload() == OK:
		compiled = script


## `real_call` has a `%s` for the arguments, and is empty if there is no real code.
func _add(method: Dictionary, real_call: String) -> void:
	var name: String = method["name"]
	methods[name] = method
	_source += "%sfunc %s(..._gdt_args):\n" % ["static " if is_static(method) else "", name]
	_source += "\tvar _gdt_reply = %s.reply(&'%s', _gdt_args)\n" % [_state_code(method), name]
	if real_call:
		_source += "\tif _gdt_reply.is_empty():\n"
		_source += _real_calls(method, real_call if method["returns"] == "void" else "return " + real_call).indent("\t")
	_source += _result_code(method)


func _state_code(_method: Dictionary) -> String:
	# Typed, since `get_meta` may itself be doubled.
	return "(self as Object).get_meta(&'%s')" % META


func _constructor_code() -> String:
	if constructor.is_empty():
		return ""
	var start := "func _init():\n\tvar _gdt_args = %s.init_arguments\n" % _state_code(constructor)
	return start + "\tif _gdt_args == null: return\n" + _real_calls(constructor, "super(%s)")


func _result_code(method: Dictionary) -> String:
	var returns: String = method["returns"]
	if returns == "void":
		return ""
	var declaration := "\tvar _gdt_value: %s%s\n" % [returns if returns else "Variant", _initializer_code(method)]
	var store := "_gdt_value.assign(_gdt_reply[0])" if "[" in returns else "_gdt_value = _gdt_reply[0]"
	return declaration + "\tif _gdt_reply and typeof(_gdt_reply[0]) != TYPE_NIL: %s\n\treturn _gdt_value\n" % store


## Without one, an unstubbed method returns the zero value of its type.
func _initializer_code(_method: Dictionary) -> String:
	return ""


static func _engine_return_type(result: Dictionary) -> String:
	if result["type"] != TYPE_NIL:
		return type_string(result["type"])
	return "" if result["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT else "void"


static func _counts(method: Dictionary) -> Array:
	var most: int = method["args"].size() + (MAX_REST_ARGUMENTS if method["flags"] & METHOD_FLAG_VARARG else 0)
	return range(method["args"].size() - method["default_args"].size(), most + 1)


static func _real_calls(method: Dictionary, template: String) -> String:
	var lines := ""
	for count: int in _counts(method):
		var arguments := range(count).map(func(index: int) -> String: return "_gdt_args[%d]" % index)
		lines += "\tif _gdt_args.size() == %d: %s\n" % [count, template % ", ".join(arguments)]
	return lines
