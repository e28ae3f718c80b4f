@tool
extends RefCounted
## The worker's observer in a project that turns `Engine.print_error_messages` off.
##
## While that is off, no logger hears of a script error, and the function that it ends may have had checks to make. So
## during a test or hook the property stays on, and the worker's log drops the other errors.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access")

var _set_muted: Callable


## The script of the `Engine` singleton during a step, which takes the assignments to that property.
class GdtSwitch:
	extends Object

	var _is_muted: bool = false
	var _set_muted: Callable

	func _get(property: StringName) -> Variant:
		if property == &"print_error_messages":
			return not _is_muted and Engine.is_printing_error_messages()
		return null

	func _set(property: StringName, value: Variant) -> bool:
		if property != &"print_error_messages":
			return false
		_switch(not value)
		if value:
			Engine.set_print_error_messages(true)
		return true

	## Called by muting.gd.
	func _forget_muting() -> void:
		_switch(false)

	func _switch(is_muted: bool) -> void:
		if is_muted != _is_muted:
			_is_muted = is_muted
			_set_muted.call(is_muted)


## `set_muted` is called with true when the project mutes errors, and with false when that ends.
func _init(set_muted: Callable) -> void:
	_set_muted = set_muted


func before(_step: String, _subject: String) -> void:
	Engine.set_script(GdtSwitch)
	Engine.set(&"_set_muted", _set_muted)


## A step that ends muted leaves the real property off, where the worker finds it.
func after() -> void:
	if Engine.get_script() == GdtSwitch:
		var is_printing: bool = Engine.print_error_messages
		Engine.call(&"_forget_muting")
		Engine.set_script(null)
		Engine.set_print_error_messages(is_printing)
