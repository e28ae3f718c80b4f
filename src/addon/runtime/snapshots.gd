extends RefCounted
## Compares a value with the text stored beside its suite.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Files := preload("files.gd")
## `var_to_str` raises an error for anything deeper.
const MAX_LEVELS := 101

## The first test that used each file in this engine, and its text.
static var _first_use: Dictionary[String, Dictionary] = {}


static func check(actual: Variant, name: String, script_path: String) -> bool:
	if not Run.worker or Run.is_void:
		return true
	if actual == null and Run.worker.errors().any(_is_missing_frame):
		return Run.fail(Run.module(&"screenshots").needs_window("the image of a viewport"))
	var earlier_calls: int = Run.state.get("snapshots", 0)
	Run.state["snapshots"] = earlier_calls + 1
	var key := name if name else str(earlier_calls)
	var suite := (script_path if script_path else Run.suite).trim_prefix("res://")
	if not Files.is_safe_name(key) or not Files.is_safe_name(suite):
		return Run.check(false, "", "%s of %s cannot name a snapshot file in the project", [key, suite])
	var path := suite.get_base_dir().path_join("__snapshots__/%s/%s.gdsnap" % [suite.get_file().get_basename(), key])
	if _fits_png(actual) and not FileAccess.file_exists(_real_path(path)):
		return Run.module(&"screenshots").check_image(actual, key, "res://" + suite)
	if not _can_write(actual, MAX_LEVELS):
		var advice := "take the snapshot of a copy without the links that lead back"
		return Run.fail("the value contains itself, or is nested over 100 levels deep: " + advice)
	var text := var_to_str(actual)
	var first: Dictionary = _first_use.get_or_add(path, {"test": Run.test, "text": text})
	if first["test"] != Run.test and first["text"] != text:
		return Run.fail("%s also uses the snapshot res://%s: give each snapshot its own name" % [first["test"], path])
	return _compare(text, path)


## What a headless engine says as it gives null for a viewport's image.
static func _is_missing_frame(error: Dictionary) -> bool:
	return error["function"].ends_with("texture_2d_get") and "dummy" in error["file"]


static func _fits_png(value: Variant) -> bool:
	if Run.class_of(value) != "Image":
		return false
	return not value.is_empty() and not value.has_mipmaps() and value.get_format() <= Image.FORMAT_RGBA8


## res:// is a private view of the project, which does not outlive the run.
static func _real_path(path: String) -> String:
	return str(Run.options.get("project_dir", "res://")).path_join(path)


## Visits what `var_to_str` would.
static func _can_write(value: Variant, levels: int) -> bool:
	var parts: Array
	match typeof(value):
		TYPE_ARRAY:
			parts = value
		TYPE_DICTIONARY:
			parts = value.keys() + value.values()
		TYPE_OBJECT when is_instance_valid(value):
			parts = _written_properties(value)
		_:
			return true
	if levels == 0:
		return false
	for part: Variant in parts:
		if typeof(part) >= TYPE_OBJECT and not _can_write(part, levels - 1):
			return false
	return true


static func _written_properties(object: Object) -> Array:
	var path: String = object.get(&"resource_path") if object is Resource else ""
	if path.begins_with("res://") and "::" not in path:
		return []
	var values := []
	for property in object.get_property_list():
		if property["usage"] & (PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_SCRIPT_VARIABLE):
			values.append(object.get(property["name"]))
	return values


static func _compare(text: String, path: String) -> bool:
	var file := _real_path(path)
	var update: bool = Run.options.get("update_snapshots", false)
	if not FileAccess.file_exists(file):
		if Run.options.get("ci", false) and not update:
			return Run.fail("the snapshot res://%s is missing, and CI creates none: run the test and commit it" % path)
		return _store(text, file, "created the snapshot res://" + path)
	var stored := FileAccess.get_file_as_string(file)
	# Git may check the file out with CRLF.
	if stored == text or stored.replace("\r\n", "\n") == text:
		return Run.check(true, "", "")
	if update:
		return _store(text, file, "updated the snapshot res://" + path)
	var message := "the value differs from res://%s; if it is right, run with --update-snapshots" % path
	return Run.fail(message, Run.module(&"describe").text_sides(text, stored.replace("\r\n", "\n")))


static func _store(text: String, file: String, note: String) -> bool:
	DirAccess.make_dir_recursive_absolute(file.get_base_dir())
	var draft := "%s.%d.tmp" % [file, OS.get_process_id()]
	var writer := FileAccess.open(draft, FileAccess.WRITE)
	if writer == null:
		return Run.fail("cannot write %s: %s" % [file, error_string(FileAccess.get_open_error())])
	var written := writer.store_string(text)
	writer.close()
	if not written or DirAccess.rename_absolute(draft, file) != OK:
		DirAccess.remove_absolute(draft)
		return Run.fail("cannot write " + file)
	Run.note(note)
	return Run.check(true, "", "")
