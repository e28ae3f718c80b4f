extends RefCounted
## Writes and compiles the subclass that doubles a script or an engine class.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Lookup := preload("double_lookup.gd")
const Declarations := preload("declarations.gd")
const META := &"_gdt_double"
## `super` cannot be called with an array, so each count of arguments needs a line of its own.
const MAX_REST_ARGUMENTS := 16
const HEADER := """extends %s
@warning_ignore_start("untyped_declaration", "unsafe_method_access", "unsafe_call_argument", "return_value_discarded")
@warning_ignore_start("native_method_override", "redundant_await", "unassigned_variable", "int_as_enum_without_cast")
@warning_ignore_start("enum_variable_without_default", "confusable_identifier", "unsafe_property_access")
@warning_ignore_start("unused_private_class_variable")
"""
## The enums of these types start at zero.
const BUILT_IN_ENUM_HOLDERS := [
	"Variant", "Projection", "Vector2", "Vector2i", "Vector3", "Vector3i", "Vector4", "Vector4i"
]

## From Godot 4.7, an override that names no return type has that of the method it overrides.
static var inherits_return_types: bool = Engine.get_version_info()["hex"] >= 0x040700

## Null if the subclass did not compile.
var compiled: GDScript
## The description of each doubled method. "returns" is its return type as written. "misses_calls" marks the engine's
## methods and static ones, which a caller that knows the type reaches without asking the double.
## "defaults" has the default arguments, and "unknown_defaults" the positions of those that it cannot know.
var methods: Dictionary = {}
var constructor: Dictionary = {}
## Whether the doubled class has no script.
var is_native: bool
## The doubled script, or the name of the doubled engine class.
var doubled: Variant
## The state for a double that the engine is making, and that has none yet.
var next_state: RefCounted
var _source := ""


## `type` is a script, or the name of an engine class.
func _init(type: Variant) -> void:
	doubled = type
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
			var declaration := Lookup.declaration(script, name)
			var facts := {"returns": _return_type(declaration, name), "misses_calls": is_static(method)}
			var real_call := "%ssuper.%s(%%s)" % ["await " if Declarations.may_await(declaration) else "", name]
			_add(method.merged(facts).merged(_defaults(method, declaration)), "" if is_abstract else real_call)


## `accepts` gets the name of each public method, and of the class that declares it.
func add_engine_methods(type: StringName, accepts: Callable) -> void:
	while type:
		for method in ClassDB.class_get_method_list(type, true):
			var name: String = method["name"]
			if not (methods.has(name) or name.begins_with("_") or is_static(method)) and accepts.call(name, type):
				var facts := {"returns": _engine_return_type(method["return"]), "misses_calls": true}
				_add(method.merged(facts), "super.%s(%%s)" % name)
		type = ClassDB.get_parent_class(type)


## Lets `dict_to_inst` make the double. That calls no constructor, so the last initialiser of a variable does.
func allow_copying() -> void:
	_source += "var _gdt_constructed = instance_from_id(%d).construct(self)\n" % get_instance_id()


func construct(double: Object) -> bool:
	state_of(double)
	if constructor:
		double.call(&"_init")
	return true


## The initialisers of the real class may call a method before `_init` runs, so any call can be the first.
func state_of(double: Object) -> RefCounted:
	if not double.has_meta(META):
		double.set_meta(META, next_state)
	return double.get_meta(META)


## Why the double may have missed calls of `method`, or of any method if that is empty. Empty if it saw them all.
func blind_spot(method := "") -> String:
	if methods[method]["misses_calls"] if method else is_native:
		return "a double misses typed calls of " + (method if method else "the methods of a native class")
	return ""


func compile() -> void:
	var script := GDScript.new()
	script.source_code = _source + _constructor_code()
	if script.reload() == OK:
		compiled = script


## `real_call` has a `%s` for the arguments, and is empty if there is no real code.
func _add(method: Dictionary, real_call: String) -> void:
	var name: String = method["name"]
	methods[name] = method.merged({"defaults": method["default_args"], "unknown_defaults": []})
	_source += "%sfunc %s(..._gdt_args)%s:\n" % ["static " if is_static(method) else "", name, _returns_code(method)]
	_source += "\tvar _gdt_reply = %s.reply(&'%s', _gdt_args)\n" % [_state_code(method), name]
	if real_call:
		_source += "\tif _gdt_reply.is_empty():\n"
		_source += _real_calls(method, real_call if method["returns"] == "void" else "return " + real_call).indent("\t")
	_source += _result_code(method)


func _returns_code(method: Dictionary) -> String:
	return " -> " + method["returns"] if method["returns"] else ""


func _state_code(_method: Dictionary) -> String:
	return "instance_from_id(%d).state_of(self)" % get_instance_id()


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


## An unstubbed method returns the zero value of its type, but zero need not be in an enum.
func _initializer_code(method: Dictionary) -> String:
	var values := _enum_values_code(method)
	return " = 0 if 0 in {0} or {0}.is_empty() else {0}[0]".format([values]) if values else ""


## Empty unless `method` returns an enum that may lack zero.
static func _enum_values_code(method: Dictionary) -> String:
	var result: Dictionary = method["return"]
	var holder: String = result["class_name"].get_slice(".", 0)
	var name: String = result["class_name"].get_extension()
	var is_enum: bool = result["usage"] & PROPERTY_USAGE_CLASS_IS_ENUM and name and method["returns"]
	if not is_enum or holder in BUILT_IN_ENUM_HOLDERS:
		return ""
	if not ClassDB.class_exists(holder):
		return "%s.values()" % method["returns"]
	var value_of := func(constant: String) -> int: return ClassDB.class_get_integer_constant(holder, constant)
	return str(Array(ClassDB.class_get_enum_constants(holder, name)).map(value_of))


static func _return_type(declaration: Dictionary, name: String) -> String:
	if declaration.is_empty() or declaration["returns"] or not inherits_return_types:
		return declaration.get("returns", "")
	var inherited := Lookup.declaration(declaration["script"].get_base_script(), name)
	if inherited:
		return _return_type(inherited, name)
	for method in ClassDB.class_get_method_list(declaration["script"].get_instance_base_type()):
		if method["name"] == name:
			return _engine_return_type(method["return"])
	return ""


## The engine gives null for a default that is no constant, and `[]` and `{}` are none.
static func _defaults(method: Dictionary, declaration: Dictionary) -> Dictionary:
	var defaults: Array = method["default_args"].duplicate()
	var unknown := []
	for index in defaults.size():
		if typeof(defaults[index]) == TYPE_NIL and declaration:
			var position: int = method["args"].size() - defaults.size() + index
			var found := Declarations.default_of(Declarations.parameters(declaration)[position], declaration["script"])
			if found:
				defaults[index] = found[0]
			else:
				unknown.append(position)
	return {"defaults": defaults, "unknown_defaults": unknown}


static func _engine_return_type(result: Dictionary) -> String:
	if result["type"] == TYPE_NIL:
		return "" if result["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
	var name := type_string(result["type"])
	if result["hint"] in [PROPERTY_HINT_ARRAY_TYPE, PROPERTY_HINT_DICTIONARY_TYPE]:
		return "%s[%s]" % [name, result["hint_string"].replace(";", ", ")]
	if result["type"] == TYPE_OBJECT and ClassDB.class_exists(result["class_name"]):
		return result["class_name"]
	return name


static func _counts(method: Dictionary) -> Array:
	var most: int = method["args"].size() + (MAX_REST_ARGUMENTS if method["flags"] & METHOD_FLAG_VARARG else 0)
	return range(method["args"].size() - method["default_args"].size(), most + 1)


static func _real_calls(method: Dictionary, template: String) -> String:
	var lines := ""
	for count: int in _counts(method):
		var arguments := range(count).map(func(index: int) -> String: return "_gdt_args[%d]" % index)
		lines += "\tif _gdt_args.size() == %d: %s\n" % [count, template % ", ".join(arguments)]
	return lines
