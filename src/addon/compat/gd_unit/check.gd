extends RefCounted
## The failure messages that every gdUnit4 chain can change.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const GdtValues := preload("values.gd")

var _override := ""
var _appendix := ""


func override_failure_message(message: String) -> Variant:
	_override = message
	return self


func append_failure_message(message: String) -> Variant:
	_appendix = "\n" + message
	return self


## `template` has a `%s` for each of `values`.
func _check(holds: bool, template: String, values: Array, details := {}) -> Variant:
	if holds:
		Run.assertions += 1
	else:
		Run.state["has_failed"] = true
		var message: String = _override if _override else Run.module(&"describe").fill(template, values)
		Run.fail(message + _appendix, {} if _override else details)
	return self
