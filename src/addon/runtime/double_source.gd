extends RefCounted
## Writes and compiles the subclass that doubles a script or an engine class.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const CALLBACKS: Array[String] = [
	"_enter_tree",
	"_exit_tree",
	"_ready",
	"_process",
	"_physics_process",
	"_input",
	"_shortcut_input",
	"_unhandled_input",
	"_unhandled_key_input",
]
## The engine and the runner rely on the methods of these classes, so a double of a subclass keeps them.
const FOUNDATIONS: Array[StringName] = [&"Object", &"RefCounted", &"Resource", &"Node"]
## `super` cannot be called with an array, so each count of arguments needs a line of its own.
const MAX_REST_ARGUMENTS := 16
const SIGNATURE := r"(?m)^%s(?:@\w+(?:\(.*?\))? +)*func +%s *%s(?: *-> *([^:#\r\n]+))?"
## Balanced brackets, which ignore those in strings and comments.
const PARAMETERS := r"""(\((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|[^()]|(?1))*+\))"""
const HEADER := """extends %s
@warning_ignore_start("untyped_declaration", "unsafe_method_access", "unsafe_call_argument", "return_value_discarded")
@warning_ignore_start("native_method_override", "redundant_await", "unassigned_variable", "int_as_enum_without_cast")
@warning_ignore_start("enum_variable_without_default", "confusable_identifier")
"""

## Null if the subclass did not compile.
## The engine calls such methods directly wherever it knows the type, so the double misses those calls.
var is_native := false
var compiled: GDScript
## The description of each doubled method, with its return type as written under "returns".
var methods: Dictionary = {}
var constructor: Dictionary = {}
var _source := ""


## `type` is a script, or the name of an engine class.
func _init(type: Variant, with_callbacks: bool) -> void:
	if type is GDScript:
		_source = HEADER % _reference(type)
		_add_script_methods(type, with_callbacks)
	else:
		is_native = true
		_source = HEADER % type
		_add_engine_methods(type)
	var script := GDScript.new()
	script.source_code = _source
	if script.reload() == OK:
		compiled = script


## The file that holds `script`, then the names of the inner classes that lead to it. Empty if it cannot be found.
static func locate(script: GDScript) -> Array:
	if script.resource_path:
		return [script]
	var paths := get_stack().map(func(frame: Dictionary) -> String: return frame["source"])
	for global in ProjectSettings.get_global_class_list():
		paths.append(global["path"])
	var routes := []
	for path: String in paths:
		if path.ends_with(".gd") and not path.begins_with(Run.ADDON) and ResourceLoader.has_cached(path):
			routes.append([load(path), [load(path)]])
	var seen := {}
	while routes:
		var route: Array = routes.pop_front()
		if route[0] == script:
			return route[1]
		if not seen.has(route[0]):
			seen[route[0]] = true
			routes.append_array(_routes_from(route[0], route[1]))
	return []


static func _routes_from(script: GDScript, place: Array) -> Array:
	var routes := []
	var constants := script.get_script_constant_map()
	for name: String in constants:
		if constants[name] is GDScript:
			routes.append([constants[name], [constants[name]] if constants[name].resource_path else place + [name]])
	var base := script.get_base_script()
	if base and base.resource_path:
		routes.append([base, [base]])
	return routes


static func _reference(script: GDScript) -> String:
	var place := locate(script)
	return ".".join(['"%s"' % place[0].resource_path.json_escape()] + place.slice(1))


## The engine's description of a method loses element types, and calls some untyped functions void.
static func _written_return_type(script: GDScript, method: String) -> String:
	while script:
		var place := locate(script)
		var source: String = place[0].source_code if place else ""
		var start := 0
		for inner: String in place.slice(1):
			var declared := RegEx.create_from_string(r"(?m)^[ \t]*(@\w+ +)*class +%s\b" % inner).search(source, start)
			start = declared.get_end() if declared else start
		var indent := r"[ \t]+" if place.size() > 1 else ""
		var found := RegEx.create_from_string(SIGNATURE % [indent, method, PARAMETERS]).search(source, start)
		if found and _declares(script, method):
			return found.get_string(2).strip_edges()
		script = script.get_base_script()
	return ""


static func _declares(script: GDScript, method: String) -> bool:
	var count := func(owner: Script) -> int:
		var all: Array = owner.get_script_method_list() if owner else []
		return all.filter(func(found: Dictionary) -> bool: return found["name"] == method).size()
	return count.call(script) > count.call(script.get_base_script())


func _add_script_methods(script: GDScript, with_callbacks: bool) -> void:
	for method in script.get_script_method_list():
		var name: String = method["name"]
		var is_abstract: bool = method["flags"] & METHOD_FLAG_VIRTUAL_REQUIRED
		if name == "_init" and constructor.is_empty():
			constructor = method
			_source += "func _init():\n\tvar _gdt_args = get_meta(&'_gdt_double').init_arguments\n"
			_source += "\tif _gdt_args == null: return\n" + _real_calls(method, "super(%s)")
		elif methods.has(name) or name.begins_with("@") or method["flags"] & METHOD_FLAG_STATIC:
			continue
		elif is_abstract or not name.begins_with("_") or (with_callbacks and name in CALLBACKS):
			_add(method, _written_return_type(script, name), not is_abstract)


func _add_engine_methods(type: StringName) -> void:
	var declaring := type
	while declaring != &"Object" and (declaring == type or declaring not in FOUNDATIONS):
		for method in ClassDB.class_get_method_list(declaring, true):
			var name: String = method["name"]
			if methods.has(name) or name.begins_with("_") or method["flags"] & METHOD_FLAG_STATIC:
				continue
			var result: Dictionary = method["return"]
			var returns := type_string(result["type"])
			if result["type"] == TYPE_NIL:
				returns = "" if result["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT else "void"
			_add(method, returns, true)
		declaring = ClassDB.get_parent_class(declaring)


func _add(method: Dictionary, returns: String, has_body: bool) -> void:
	var name: String = method["name"]
	methods[name] = method.merged({"returns": returns})
	_source += "func %s(..._gdt_args):\n" % name
	_source += "\tvar _gdt_reply = get_meta(&'_gdt_double').reply(&'%s', _gdt_args)\n" % name
	if has_body:
		var call_real := "await super.%s(%%s)" % name
		_source += "\tif _gdt_reply.is_empty():\n"
		_source += _real_calls(method, call_real if returns == "void" else "return " + call_real).indent("\t")
	if returns == "void":
		return
	_source += "\tvar _gdt_value: %s\n" % (returns if returns else "Variant")
	var store := "_gdt_value.assign(_gdt_reply[0])" if "[" in returns else "_gdt_value = _gdt_reply[0]"
	_source += "\tif _gdt_reply and typeof(_gdt_reply[0]) != TYPE_NIL: %s\n\treturn _gdt_value\n" % store


static func _real_calls(method: Dictionary, template: String) -> String:
	var most: int = method["args"].size() + (MAX_REST_ARGUMENTS if method["flags"] & METHOD_FLAG_VARARG else 0)
	var lines := ""
	for count: int in range(method["args"].size() - method["default_args"].size(), most + 1):
		var arguments := range(count).map(func(index: int) -> String: return "_gdt_args[%d]" % index)
		lines += "\tif _gdt_args.size() == %d: %s\n" % [count, template % ", ".join(arguments)]
	return lines
