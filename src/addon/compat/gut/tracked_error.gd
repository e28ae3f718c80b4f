extends RefCounted
## An entry of GUT's `get_errors`.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const Errors := preload("../logged_errors.gd")

var code: String
var rationale: String
var file: String
var line: int
## Once true, the error does not fail the test.
var handled: bool:
	get:
		return _fact["index"] in Run.state.get("claimed", [])
	set(value):
		if value:
			Run.module(&"errors").claim([_fact])
		elif handled:
			Run.fail("an error that was handled cannot be taken back: " + code)
var _fact: Dictionary


func _init(fact: Dictionary) -> void:
	_fact = fact
	code = fact["condition"] if fact["condition"] else fact["message"]
	rationale = fact["message"] if fact["condition"] else ""
	file = fact["file"]
	line = fact["line"]


func contains_text(text: String) -> bool:
	return code.containsn(text) or rationale.containsn(text)


func is_push_error() -> bool:
	return Errors.kind_of(_fact) == "push_error"


func is_push_warning() -> bool:
	return Errors.kind_of(_fact) == "push_warning"


func is_engine_error() -> bool:
	return not (is_push_error() or is_push_warning())
