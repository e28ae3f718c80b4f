@tool
extends RefCounted
## Gives the single Callable of an extension's provider the methods that the worker calls.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

var _dispatch: Callable


## False until the extension has published its provider.
func find(key: String) -> bool:
	if Engine.has_meta(key):
		_dispatch = Engine.get_meta(key)
		Engine.remove_meta(key)
	return not _dispatch.is_null()


func attach(worker: Node, _options: Dictionary) -> void:
	_dispatch.call("attach", worker)


func list() -> String:
	return _dispatch.call("list", null)


func open(_suite: String, _total: int) -> Variant:
	return []


func start(key: String) -> bool:
	return _dispatch.call("start", key)


func poll(tick: String) -> bool:
	return _dispatch.call("poll", tick)


func cancel() -> void:
	_dispatch.call("cancel", null)


func close() -> void:
	pass


func finish() -> void:
	_dispatch.call("finish", "tests")


func detach() -> void:
	_dispatch.call("finish", "engine")
	# The Callable must not outlive the library that implements it.
	_dispatch = Callable()
