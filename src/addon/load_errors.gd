@tool
extends RefCounted
## Finds the mistake behind "Could not resolve class". The engine reports it only when that script is loaded by itself.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

const GdtErrorLog = preload("error_log.gd")


## Loads each script that an error in `error_log` blames, and those that the new errors blame in turn.
static func explain(error_log: GdtErrorLog) -> void:
	var tried: Dictionary[String, bool] = {}
	var index: int = 0
	error_log.is_explaining = true
	while index < error_log.errors.size():
		var error: Dictionary = error_log.errors[index]
		index += 1
		if not error["message"].begins_with("Parse Error: Could not "):
			continue
		for path: String in _blamed_scripts(error):
			if not tried.has(path) and path != error["file"] and FileAccess.file_exists(path):
				tried[path] = true
				ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	error_log.is_explaining = false


static func _blamed_scripts(error: Dictionary) -> Array[String]:
	var words: PackedStringArray = error["message"].split('"')
	if "external class member" in error["message"]:
		# The message names only the member, so its class is among the words of the line.
		var lines: PackedStringArray = FileAccess.get_file_as_string(error["file"]).split("\n")
		words = (
			RegEx
			. create_from_string(r"\W+")
			. sub("".join(lines.slice(error["line"] - 1, error["line"])), " ", true)
			. split(" ")
		)
	var classes: Dictionary = {}
	for known: Dictionary in ProjectSettings.get_global_class_list():
		classes[str(known["class"])] = known["path"]
	var paths: Array[String] = []
	for word: String in words:
		var path: String = classes.get(word, ProjectSettings.get_setting("autoload/" + word, word)).trim_prefix("*")
		path = ResourceUID.ensure_path(path) if ResourceUID.has_id(ResourceUID.text_to_id(path)) else path
		if path.ends_with(".gd"):
			paths.append(path if path.is_absolute_path() else error["file"].get_base_dir().path_join(path))
	return paths
