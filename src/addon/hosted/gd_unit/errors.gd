extends Logger
## Leaves engine errors to gdUnit4: claims each from the worker, and keeps it for `outcome.gd`.
##
## Early releases read errors from the engine's log file. Clones would share that, so they get a log of their own here.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtAddon := preload("addon.gd")
const HOOKS: Array[String] = ["before", "after", "before_test", "after_test"]
const LOG_PATH := "user://logs/godot.log"
const LOG_HEADINGS: Dictionary[int, String] = {
	ERROR_TYPE_ERROR: "ERROR",
	ERROR_TYPE_WARNING: "WARNING",
	ERROR_TYPE_SCRIPT: "SCRIPT ERROR",
	ERROR_TYPE_SHADER: "SHADER ERROR",
}

var _worker: Node
var _needs_log: bool
var _log: FileAccess
var _lock := Mutex.new()
var _is_listening := false
## A suite that does not load keeps its errors, which say why.
var _is_claiming := false
var _claimed: Array[Dictionary] = []
## The suite's script and its bases in the project.
var _suite_files: Array[String] = []
var _base_class: GDScript


func _init(worker: Node, addon: GdtAddon) -> void:
	_worker = worker
	_base_class = addon.named("GdUnitTestSuite")
	var is_log_file := func(property: Dictionary) -> bool: return property["name"] == "_godot_log_file"
	_needs_log = addon.named("GodotGdErrorMonitor").get_script_property_list().any(is_log_file)


func listen() -> void:
	if _needs_log:
		ProjectSettings.set_setting("debug/file_logging/log_path", LOG_PATH)
		DirAccess.make_dir_recursive_absolute(LOG_PATH.get_base_dir())
		_log = FileAccess.open(LOG_PATH, FileAccess.WRITE)
	_is_listening = true
	OS.add_logger(self)


func stop_listening() -> void:
	if _is_listening:
		OS.remove_logger(self)
	_is_listening = false
	_is_claiming = false


func begin_suite(suite: GDScript) -> void:
	_suite_files = []
	var declaring := suite
	while declaring and declaring != _base_class:
		_suite_files.append(declaring.resource_path)
		declaring = declaring.get_base_script()
	_is_claiming = true
	_claim_new_errors()


## The errors since the last call, as in the `error` fact.
func take() -> Array[Dictionary]:
	_lock.lock()
	var taken := _claimed
	_claimed = []
	_lock.unlock()
	return taken


## Whether the error ended a test or hook, or a function of the suite that one of them called to do part of its work.
func has_cut_short(error: Dictionary) -> bool:
	if not error["script"] or error["file"] not in _suite_files or is_awaited_by_test(error):
		return false
	return error["stack"].any(_is_test_or_hook)


## Whether it was raised inside `assert_error`.
func is_awaited_by_test(error: Dictionary) -> bool:
	return error["stack"].any(func(frame: Dictionary) -> bool: return "GdUnitGodotErrorAssert" in frame["file"])


func _is_test_or_hook(frame: Dictionary) -> bool:
	return frame["file"] in _suite_files and (frame["function"].begins_with("test_") or frame["function"] in HOOKS)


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
	var details := code if rationale.is_empty() else rationale
	_write("%s: %s\n   at: %s (%s:%d)\n" % [LOG_HEADINGS[error_type], details, function, file, line])
	if _is_claiming:
		_claim_new_errors()


func _log_message(message: String, _error: bool) -> void:
	_write(message)


# The worker's logger was added first, so it has heard the error by now.
func _claim_new_errors() -> void:
	_lock.lock()
	var errors: Array[Dictionary] = _worker.errors()
	var first := errors.size()
	while first > 0 and not errors[first - 1].has("is_claimed"):
		first -= 1
	for error: Dictionary in errors.slice(first):
		error["is_claimed"] = true
		_worker.expect_error(error["index"])
		_claimed.append(error)
	_lock.unlock()


func _write(text: String) -> void:
	if _log:
		_lock.lock()
		_log.store_string(text)
		_log.flush()
		_lock.unlock()
