extends RefCounted
## Reads what `double_lookup.gd` finds of a method's source: the types and defaults of parameters, and any `await`.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Lookup := preload("double_lookup.gd")
const TEXT_OR_COMMENT := r"""(?s)\"{3}.*?\"{3}|'{3}.*?'{3}|"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#[^\n]*"""
## From its `func` to the end of the lines that are indented further.
const LAMBDA := r"(?m)^([ \t]*)(.*?)\bfunc\b.*(?:\n\1[ \t].*|\n\s*$)*"

static var _text_or_comment := RegEx.create_from_string(TEXT_OR_COMMENT)
static var _token := RegEx.create_from_string(TEXT_OR_COMMENT + "|.")
static var _parameter := RegEx.create_from_string(r"(?s)^[^:=]*:?([^=]*)=?(.*)$")
static var _await := RegEx.create_from_string(r"\bawait\b")
static var _call := RegEx.create_from_string(r"\b[a-z_]\w*\s*\(")
static var _cast := RegEx.create_from_string(r"\s+as\s+([\w.\[\], ]+)$")


static func without_texts(source: String) -> String:
	return _text_or_comment.sub(source, '""', true)


## True if in doubt, since a needless `await` harms only a result that is a signal.
static func may_await(declaration: Dictionary) -> bool:
	var body := without_texts(declaration.get("body", "await"))
	if declaration.get("returns") == "Signal":
		body = RegEx.create_from_string(LAMBDA).sub(body, "$1$2", true)
	return _await.search(body) != null


## The `type` and the `default` of each parameter as they are written, or empty where they are not.
static func parameters(declaration: Dictionary) -> Array[Dictionary]:
	var parts: Array[String] = [""]
	var depth := 0
	for found in _token.search_all(declaration.get("parameters", "()").substr(1).left(-1)):
		var token := found.get_string()
		depth += int(token in ["(", "[", "{"]) - int(token in [")", "]", "}"])
		if token == "," and depth == 0:
			parts.append("")
		elif not token.begins_with("#"):
			parts[-1] += token
	var described: Array[Dictionary] = []
	for part in parts:
		var found := _parameter.search(part)
		described.append({"type": found.get_string(1).strip_edges(), "default": found.get_string(2).strip_edges()})
	return described


## The default of `parameter` in an array, which is empty if only the running method could work it out.
static func default_of(parameter: Dictionary, script: GDScript) -> Array:
	var cast := _cast.search(parameter["default"])
	var written := _cast.sub(parameter["default"], "")
	var constants := Lookup.constants(script)
	var expression := Expression.new()
	if _call.search(without_texts(written)) or expression.parse(written, constants.keys()) != OK:
		return []
	var value: Variant = expression.execute(constants.values(), null, false)
	if expression.has_execute_failed():
		return []
	return [typed(value, cast.get_string(1) if cast else parameter["type"], script)]


## Gives an array or a dictionary the element types of `type`, such as `Array[int]`, as the code of `script` means them.
static func typed(value: Variant, type: String, script: GDScript) -> Variant:
	var elements := Array(type.get_slice("[", 1).trim_suffix("]").split(",")) if "[" in type else []
	var types := elements.map(_element_type.bind(script))
	if typeof(value) == TYPE_ARRAY and types.size() == 1:
		return Array(value, types[0][0], types[0][1], types[0][2])
	if typeof(value) == TYPE_DICTIONARY and types.size() == 2:
		return Dictionary(value, types[0][0], types[0][1], types[0][2], types[1][0], types[1][1], types[1][2])
	return value


## The `TYPE_*`, the engine class and the script.
static func _element_type(written: String, script: GDScript) -> Array:
	var name := written.strip_edges()
	if ClassDB.class_exists(name):
		return [TYPE_OBJECT, StringName(name), null]
	for type in TYPE_MAX:
		if name == (type_string(type) if type != TYPE_NIL else "Variant"):
			return [type, &"", null]
	var named: Variant = Lookup.constants(script).get(name.get_slice(".", 0))
	for global in ProjectSettings.get_global_class_list():
		if named == null and global["class"] == name.get_slice(".", 0):
			named = load(global["path"])
	for inner in name.split(".").slice(1):
		named = Lookup.constants(named).get(inner) if named is GDScript else null
	# What is no class is an enum.
	return [TYPE_OBJECT, named.get_instance_base_type(), named] if named is Script else [TYPE_INT, &"", null]
