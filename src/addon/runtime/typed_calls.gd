extends RefCounted
## Searches the loaded scripts for calls that may pass a double by.
##
## Where GDScript knows the class of an object, it calls an engine method or a static one without asking the script.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## Which receivers count: those declared with the very type of the double, or all that may be the double and typed.
enum GdtReach { DECLARED, POSSIBLE }

const Run := preload("run.gd")
const Declarations := preload("declarations.gd")
## What comes before the dot, if there is one, and the method.
const CALL := r"(?<!func )(?:([$%%]?\w+|new\(\)|[)\]\x22])\s*\.\s*|(?<![\w.]))(%s)\s*\("
## The written type, or the `=` of an inferred one.
const VARIABLE := r"(?:\b(?:var|const|for)\s+|[(,]\s*(?=\w+\s*[:=,)]))%s\b(?:\s*:\s*([\w.]+|=))?"

static var _script_paths: Array[String] = []


## The place of a call of one of `methods` that may miss a double of `type`, or empty.
static func find(type: Variant, methods: Array, reach := GdtReach.POSSIBLE) -> String:
	if _script_paths.is_empty():
		_list_scripts("res://")
	var calls := RegEx.create_from_string(CALL % "|".join(methods))
	var names := _class_names(type)
	for path: String in _script_paths + [Run.suite]:
		var script: GDScript = ResourceLoader.get_cached_ref(path)
		if script == null or methods.is_empty() or calls.search(script.source_code) == null:
			continue
		var source := Declarations.without_texts(script.source_code)
		for found in calls.search_all(source):
			if _counts(found.get_string(1), path, source, names, reach):
				return "%s (%s)" % [path, found.get_string(2)]
	return ""


static func _counts(receiver: String, path: String, source: String, names: Array[String], reach: GdtReach) -> bool:
	if receiver in ["", "self", "super"]:
		return reach == GdtReach.POSSIBLE and path in names
	if not receiver.is_valid_unicode_identifier():
		return reach == GdtReach.POSSIBLE and receiver != "new()"
	var declarations := RegEx.create_from_string(VARIABLE % receiver).search_all(source)
	var types := declarations.map(func(found: RegExMatch) -> String: return found.get_string(1))
	# A receiver that is not declared here is a class, or a member of another script.
	for written: String in types if types else [receiver]:
		if written == names[0] or (reach == GdtReach.POSSIBLE and (written in names or not _is_known(written))):
			return true
	return false


static func _is_known(written: String) -> bool:
	if written in ["", "Variant"] or ClassDB.class_exists(written) or written in range(TYPE_MAX).map(type_string):
		return true
	return ProjectSettings.get_global_class_list().any(
		func(global: Dictionary) -> bool: return global["class"] == written
	)


## The names and paths of `type` and of the classes that it extends.
static func _class_names(type: Variant) -> Array[String]:
	var names: Array[String] = []
	var script: GDScript = type if type is GDScript else null
	var native: String = script.get_instance_base_type() if script else type
	while script:
		names.append_array([str(script.get_global_name()), script.resource_path])
		script = script.get_base_script()
	while native:
		names.append(native)
		native = ClassDB.get_parent_class(native)
	return names.filter(func(name: String) -> bool: return not name.is_empty())


static func _list_scripts(folder: String) -> void:
	for file in DirAccess.get_files_at(folder):
		if file.ends_with(".gd"):
			_script_paths.append(folder.path_join(file))
	for inner in DirAccess.get_directories_at(folder):
		if folder.path_join(inner) + "/" != Run.ADDON:
			_list_scripts(folder.path_join(inner))
