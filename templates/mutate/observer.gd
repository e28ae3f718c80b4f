extends RefCounted
## Compiles the mutant before each suite, also where the engine was cloned with the original already loaded.

@warning_ignore_start("return_value_discarded")

var _path: String


func _init(path: String) -> void:
	_path = path


func before(step: String, _subject: String) -> void:
	if step != "open":
		return
	var mutant: GDScript = load(_path)
	var source: String = FileAccess.get_file_as_string(_path)
	if mutant != null and mutant.source_code != source:
		mutant.source_code = source
		mutant.reload(true)


func after() -> void:
	pass
