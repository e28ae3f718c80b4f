extends "res://addons/gdextest/provider.gd"
## Compiles the mutant before each suite, also where the engine was cloned with the original already loaded.

@warning_ignore_start("return_value_discarded")

var _path: String


func attach(worker: Node, options: Dictionary) -> void:
	super(worker, options)
	_path = options["mutated_script"]


func open(suite: String, total: int) -> Variant:
	var mutant: GDScript = load(_path)
	var source: String = FileAccess.get_file_as_string(_path)
	if mutant != null and mutant.source_code != source:
		mutant.source_code = source
		mutant.reload(true)
	return await super(suite, total)
