@tool
extends Logger
## Captures engine and script errors. The engine calls it from any thread.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

## An endless flood must not fill the disk.
const MOST_ERRORS: int = 10000
const MOST_FRAMES: int = 32
const LONGEST_MESSAGE: int = 4000
## The script errors that name this function are mistakes in a script that is being loaded.
const COMPILER_FUNCTION: String = "GDScript::reload"

var errors: Array[Dictionary] = []
## While this is set, the errors of the main thread only explain earlier ones: see load_errors.gd.
var is_explaining: bool = false
## The project has muted errors, so only those count that end a function.
var is_muted: bool = false

var _report: Callable
var _listeners: Array[Callable] = []
var _lock: Mutex = Mutex.new()
var _overflowed: bool = false


func _init(report: Callable) -> void:
	_report = report


func clear() -> void:
	_lock.lock()
	errors = []
	_overflowed = false
	_lock.unlock()


## `listener` gets each error right after the tool does, on the thread that raised it.
func add_listener(listener: Callable) -> void:
	_lock.lock()
	_listeners.append(listener)
	_lock.unlock()


func remove_listener(listener: Callable) -> void:
	_lock.lock()
	_listeners.erase(listener)
	_lock.unlock()


func _log_error(
	function: String,
	file: String,
	line: int,
	code: String,
	rationale: String,
	_editor_notify: bool,
	error_type: int,
	script_backtraces: Array[ScriptBacktrace]
) -> void:
	var ends_function: bool = error_type == ERROR_TYPE_SCRIPT and function != COMPILER_FUNCTION
	if is_muted and not ends_function:
		return
	var is_warning: bool = error_type == ERROR_TYPE_WARNING
	_lock.lock()
	if errors.size() < MOST_ERRORS:
		var message: String = code if rationale.is_empty() else rationale
		var error: Dictionary = {
			"fact": "error",
			"index": errors.size(),
			"message": message.left(LONGEST_MESSAGE),
			"condition": "" if rationale.is_empty() else code.left(LONGEST_MESSAGE),
			"function": function,
			"file": file,
			"line": line,
			"warning": is_warning,
			"script": error_type == ERROR_TYPE_SCRIPT,
			"off_thread": OS.get_thread_caller_id() != OS.get_main_thread_id(),
			"explains": is_explaining and OS.get_thread_caller_id() == OS.get_main_thread_id(),
			"stack": _frames(script_backtraces),
		}
		errors.append(error)
		_report.call(error)
		for listener: Callable in _listeners:
			listener.call(error)
	elif not is_warning and not _overflowed:
		_overflowed = true
		_report.call({"fact": "failure", "message": "more than %d engine errors and warnings" % MOST_ERRORS})
	_lock.unlock()


func _frames(backtraces: Array[ScriptBacktrace]) -> Array[Dictionary]:
	var frames: Array[Dictionary] = []
	for trace: ScriptBacktrace in backtraces:
		for at: int in mini(trace.get_frame_count(), MOST_FRAMES):
			var function: String = trace.get_frame_function(at)
			frames.append({"function": function, "file": trace.get_frame_file(at), "line": trace.get_frame_line(at)})
	return frames
