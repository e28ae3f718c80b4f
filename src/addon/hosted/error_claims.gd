extends Logger
## Leaves engine errors to a hosted framework: claims each from the worker as it happens, and keeps it for the adapter.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

var _worker: Node
var _lock := Mutex.new()
var _is_claiming := false
var _claimed: Array[Dictionary] = []


func _init(worker: Node) -> void:
	_worker = worker


## Also claims the errors that the current step has had so far.
func begin() -> void:
	if not _is_claiming:
		_is_claiming = true
		OS.add_logger(self)
	_claim_new_errors()


func end() -> void:
	if _is_claiming:
		_is_claiming = false
		OS.remove_logger(self)


## The errors since the last call, as in the `error` fact.
func take() -> Array[Dictionary]:
	_lock.lock()
	var taken := _claimed
	_claimed = []
	_lock.unlock()
	return taken


# The worker's logger was added first, so it has heard the error by now.
func _log_error(
	_function: String,
	_file: String,
	_line: int,
	_code: String,
	_rationale: String,
	_editor_notify: bool,
	_error_type: int,
	_script_backtraces: Array[ScriptBacktrace]
) -> void:
	_claim_new_errors()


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
