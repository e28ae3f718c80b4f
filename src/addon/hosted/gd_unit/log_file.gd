extends Logger
## Before 6.1, gdUnit4 reads errors from the engine's log file. Clones would share that, so each writes its own here.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const PATH := "user://logs/godot.log"
const HEADINGS: Dictionary[int, String] = {
	ERROR_TYPE_ERROR: "ERROR",
	ERROR_TYPE_WARNING: "WARNING",
	ERROR_TYPE_SCRIPT: "SCRIPT ERROR",
	ERROR_TYPE_SHADER: "SHADER ERROR",
}

var is_muted := false

var _is_needed: bool
var _file: FileAccess
var _lock := Mutex.new()


func _init(error_monitor: GDScript) -> void:
	var is_log_file := func(property: Dictionary) -> bool: return property["name"] == "_godot_log_file"
	_is_needed = error_monitor.get_script_property_list().any(is_log_file)


func begin() -> void:
	if _is_needed and _file == null:
		ProjectSettings.set_setting("debug/file_logging/log_path", PATH)
		DirAccess.make_dir_recursive_absolute(PATH.get_base_dir())
		_file = FileAccess.open(PATH, FileAccess.WRITE)
		OS.add_logger(self)


func end() -> void:
	if _file:
		OS.remove_logger(self)
		_file = null


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	if is_muted:
		return
	var details := code if rationale.is_empty() else rationale
	_log_message("%s: %s\n   at: %s (%s:%d)\n" % [HEADINGS[error_type], details, function, file, line], true)


func _log_message(message: String, _error: bool) -> void:
	_lock.lock()
	_file.store_string(message)
	_file.flush()
	_lock.unlock()
