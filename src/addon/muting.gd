@tool
extends Object
## Keeps `Engine.print_error_messages` on. While it is off, the engine tells no logger about any error.
##
## While autoloads start and exit, this is the script of the `Engine` singleton, and so takes the assignments to that
## property. They then mute nothing. If the project unmutes again, the errors in between count as expected.

@warning_ignore_start("return_value_discarded", "unsafe_method_access", "unsafe_call_argument")

const PROPERTY: StringName = &"print_error_messages"

var _worker: Node
## How many errors there were when the project muted them, or -1 if it has not.
var _muted_since: int = -1


static func intercept(muting: Script, worker: Node) -> void:
	unmute()
	Engine.set_script(muting)
	Engine.set(&"_worker", worker)


static func stop_intercepting() -> void:
	unmute()
	Engine.set_script(null)


static func unmute() -> void:
	if Engine.has_method(&"_forget_muting"):
		Engine.call(&"_forget_muting")
	Engine.set_print_error_messages(true)


## Unmutes after each of the autoloads `nodes` has run, so that one which mutes errors hides none of the next one's.
static func unmute_after_each(nodes: Array[Node]) -> void:
	unmute()
	for node: Node in nodes:
		for moment: Signal in [node.tree_entered, node.ready, node.tree_exiting]:
			moment.connect(unmute)


func _get(property: StringName) -> Variant:
	if property == PROPERTY:
		return _muted_since < 0 and Engine.is_printing_error_messages()
	return null


func _set(property: StringName, value: Variant) -> bool:
	if property != PROPERTY:
		return false
	if not value and _muted_since < 0:
		_muted_since = _worker.error_count()
	elif value and _muted_since >= 0:
		for error: Dictionary in _worker.errors().slice(_muted_since):
			if not error["script"]:
				_worker.expect_error(error["index"])
		_muted_since = -1
	if value:
		Engine.set_print_error_messages(true)
	return true


func _forget_muting() -> void:
	_muted_since = -1
	# Native code and calls of the setter get past `_set`, and nobody knows what they have hidden.
	if not Engine.is_printing_error_messages():
		_worker.report({"fact": "muted"})
