extends RefCounted
## What both providers of `gdextest check` share. docs/protocol.md describes the methods.

@warning_ignore_start("unsafe_method_access", "return_value_discarded")

var _worker: Node
var _options: Dictionary


func attach(worker: Node, options: Dictionary) -> void:
	_worker = worker
	_options = options
	for error: Dictionary in worker.errors():
		if not _counts_at_boot(error["message"]):
			worker.expect_error(error["index"])


func open(_suite: String, _total: int) -> Variant:
	return []


func poll(_tick: String) -> bool:
	return false


func cancel() -> void:
	pass


func close() -> void:
	pass


func finish() -> void:
	pass


func detach() -> void:
	_worker = null


## The boot's errors are those of autoloads, which a check only half starts.
func _counts_at_boot(_message: String) -> bool:
	return false


func _fail(message: String) -> void:
	_worker.report({"fact": "failure", "message": message})


## Warnings do not count.
func _has_errors(since: int = 0) -> bool:
	return _worker.errors().slice(since).any(func(error: Dictionary) -> bool: return not error["warning"])
