extends RefCounted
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
		_worker.add_error_listener(_claim)
	for error: Dictionary in _worker.errors().duplicate():
		_claim(error)


func end() -> void:
	if _is_claiming:
		_is_claiming = false
		_worker.remove_error_listener(_claim)


## The errors since the last call, as in the `error` fact.
func take() -> Array[Dictionary]:
	_lock.lock()
	var taken := _claimed
	_claimed = []
	_lock.unlock()
	return taken


func _claim(error: Dictionary) -> void:
	_lock.lock()
	if not error.has("is_claimed"):
		error["is_claimed"] = true
		_worker.expect_error(error["index"])
		_claimed.append(error)
	_lock.unlock()
