extends RefCounted
## Writes the counters out after each step, so that a later crash loses none and no clone inherits any.

@warning_ignore_start("return_value_discarded")

var _folder: String
var _suite: String = ""
var _key: String = ""


func _init(folder: String) -> void:
	_folder = folder


func before(step: String, subject: String) -> void:
	if step == "open":
		# What was loaded ahead for the first suite counts as that suite's, as it would in a fresh engine.
		if _suite:
			after()
		_suite = subject
	else:
		_key = subject


# The file is opened each time, because an engine that holds one cannot be cloned.
func after() -> void:
	var hits: Dictionary[int, int] = GdextestCoverage.take()
	if hits.is_empty():
		return
	var path: String = _folder.path_join(str(OS.get_process_id()))
	var mode: FileAccess.ModeFlags = FileAccess.READ_WRITE if FileAccess.file_exists(path) else FileAccess.WRITE
	var file: FileAccess = FileAccess.open(path, mode)
	file.seek_end()
	file.store_line(JSON.stringify({"suite": _suite, "key": _key, "hits": hits}, "", false))
