@tool
extends EditorImportPlugin
## A level holds the name of a text file. Its import holds that file's number, and the plugin's own.

const KINDS: PackedStringArray = ["level"]


func _get_importer_name() -> String:
	return "levels"


func _get_visible_name() -> String:
	return "Level"


func _get_recognized_extensions() -> PackedStringArray:
	return KINDS


func _get_save_extension() -> String:
	return "res"


func _get_resource_type() -> String:
	return "Resource"


## After all of the engine's own importers.
func _get_import_order() -> int:
	return 200


func _get_import_options(_path: String, _preset: int) -> Array[Dictionary]:
	return []


func _import(
	source: String, save_path: String, _options: Dictionary, _variants: Array[String], _files: Array[String]
) -> Error:
	if OS.has_environment("LEVELS_ARE_OUT_OF_ORDER"):
		return FAILED
	if OS.has_environment("LEVELS_HANG"):
		DirAccess.make_dir_absolute(OS.get_environment("LEVELS_HANG"))
		OS.delay_msec(600_000)
	var title: String = FileAccess.get_file_as_string(source).strip_edges()
	var level: Resource = Resource.new()
	level.set_meta("number", FileAccess.get_file_as_string(source.get_base_dir().path_join(title + ".txt")).to_int())
	level.set_meta("version", preload("version.gd").NUMBER)
	FileAccess.open("res://text/last_level.log", FileAccess.WRITE).store_string(source)
	return ResourceSaver.save(level, save_path + "." + _get_save_extension())
