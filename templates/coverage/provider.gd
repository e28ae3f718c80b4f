extends "res://addons/gdextest/provider.gd"
## Writes the counters out after each step, so that a later crash loses none and no clone inherits any.

@warning_ignore_start("unsafe_call_argument", "return_value_discarded")

var _folder: String
var _suite: String = ""
var _key: String = ""


func attach(worker: Node, options: Dictionary) -> void:
	super(worker, options)
	_folder = options["coverage_dir"]
	_write()


func open(suite: String, total: int) -> Variant:
	_write()
	_suite = suite
	var keys: Variant = await super(suite, total)
	_write()
	return keys


func start(key: String) -> bool:
	_key = key
	return _write_unless(super(key))


func poll(tick: String) -> bool:
	return _write_unless(super(tick))


func cancel() -> void:
	super()
	_write()


func close() -> void:
	_key = ""
	await super()
	_write()


func _write_unless(is_running: bool) -> bool:
	if not is_running:
		_write()
	return is_running


# The file is opened each time, because an engine that holds one cannot be cloned.
func _write() -> void:
	var hits: Dictionary[int, int] = GdextestCoverage.take()
	if hits.is_empty():
		return
	var path: String = _folder.path_join(str(OS.get_process_id()))
	var mode: FileAccess.ModeFlags = FileAccess.READ_WRITE if FileAccess.file_exists(path) else FileAccess.WRITE
	var file: FileAccess = FileAccess.open(path, mode)
	file.seek_end()
	file.store_line(JSON.stringify({"suite": _suite, "key": _key, "hits": hits}, "", false))
