extends RefCounted
## Checks on the errors of the running test: the engine's, which fail it unless claimed, and those of `Gdt.push_error`.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")


static func capture(message: String, warning: bool) -> void:
	if Run.worker:
		Run.state.get_or_add("captured", []).append({"message": message, "warning": warning})
	elif warning:
		push_warning(message)
	else:
		push_error(message)


## Each has `message` and `warning`. The engine's also have `file`, `line` and their `index` in the worker.
static func all() -> Array[Dictionary]:
	var found: Array[Dictionary] = []
	for error: Dictionary in Run.worker.errors() if Run.worker else []:
		found.append(error.merged({"index": found.size()}))
	found.append_array(Run.state.get("captured", []))
	return found


static func unclaimed(since: int = 0) -> Array[Dictionary]:
	var claimed: Array = Run.state.get("claimed", [])
	return _of_kind(false).filter(
		func(error: Dictionary) -> bool: return error.get("index", -1) >= since and error["index"] not in claimed
	)


static func claim(errors: Array) -> void:
	for error: Dictionary in errors:
		if error.has("index"):
			Run.worker.expect_error(error["index"])
			Run.state.get_or_add("claimed", []).append(error["index"])


static func claim_last(text: String) -> void:
	claim(unclaimed(Run.worker.error_count() - 1).filter(_matches.bind(text, false)))


## `text` is a /regex/, or else the whole message or a part of it.
static func check_message(text: String, warning: bool, whole: bool, msg: String) -> bool:
	var errors := _of_kind(warning)
	var matching := errors.filter(_matches.bind(text, whole))
	claim(matching)
	var template := "expected %s %s %%s, got %%s" % ["a warning" if warning else "an error", _relation(whole)]
	return Run.check(not matching.is_empty(), msg, template, [text, _messages(errors)])


static func check_count(count: int, warning: bool, msg: String) -> bool:
	var errors := _of_kind(warning)
	if errors.size() == count:
		claim(errors)
	var template := "expected %d %s(s), got %%s" % [count, "warning" if warning else "error"]
	return Run.check(errors.size() == count, msg, template, [_messages(errors)])


static func _relation(whole: bool) -> String:
	return "that reads" if whole else "containing"


static func _of_kind(warning: bool) -> Array[Dictionary]:
	return all().filter(func(error: Dictionary) -> bool: return error["warning"] == warning)


static func _messages(errors: Array) -> Array:
	return errors.map(func(error: Dictionary) -> String: return error["message"])


static func _matches(error: Dictionary, text: String, whole: bool) -> bool:
	var message: String = error["message"]
	if message == text:
		return true
	if text.length() > 2 and text.begins_with("/") and text.ends_with("/"):
		return RegEx.create_from_string(text.substr(1, text.length() - 2)).search(message) != null
	return not whole and (text in message or text in error.get("condition", ""))
