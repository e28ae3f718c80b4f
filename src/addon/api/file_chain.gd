extends RefCounted
## Checks on a file or folder. Each returns the chain.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const GdtPathChain := preload("file_chain.gd")

var _path: String


func _init(path: String) -> void:
	_path = path


func exists(msg := "") -> GdtPathChain:
	return _check(FileAccess.file_exists(_path) or DirAccess.dir_exists_absolute(_path), msg, "exist")


func is_file(msg := "") -> GdtPathChain:
	return _check(FileAccess.file_exists(_path), msg, "be a file")


func is_directory(msg := "") -> GdtPathChain:
	return _check(DirAccess.dir_exists_absolute(_path), msg, "be a folder")


func is_empty(msg := "") -> GdtPathChain:
	var holds: bool = Run.module(&"files").is_empty(_path)
	return _check(holds, msg, "be an empty file or folder")


func has_content(substring: String, msg := "") -> GdtPathChain:
	var holds := FileAccess.file_exists(_path) and substring in FileAccess.get_file_as_string(_path)
	return _check(holds, msg, 'be a file that contains "%s"' % substring)


func _check(holds: bool, msg: String, claim: String) -> GdtPathChain:
	Run.check(holds, msg, 'expected "%s" to %s' % [_path, claim])
	return self
