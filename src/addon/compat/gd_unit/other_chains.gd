extends RefCounted
## The chains of gdUnit4 for failures, files and results.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtCheck := preload("check.gd")


class GdtFailureChain:
	extends GdtCheck

	var _messages: Array

	## gdUnit4 takes a function without any assertion for one that fails.
	func _init(failures: Array, has_asserted: bool) -> void:
		_messages = failures.map(
			func(fact: Dictionary) -> String: return fact["message"].get_slice("\ncalled from ", 0)
		)
		if not has_asserted:
			_messages.append("the function made no assertion")

	func is_failed() -> Variant:
		return _check(not _messages.is_empty(), "expected a failure, got none", [])

	func is_success() -> Variant:
		return _check(_messages.is_empty(), "expected no failure, got %s", [_messages])

	func has_message(text: String) -> Variant:
		return _last_message(func(message: String) -> bool: return message == text, text)

	func starts_with_message(text: String) -> Variant:
		return _last_message(func(message: String) -> bool: return message.begins_with(text), text)

	func contains_message(text: String) -> Variant:
		return _last_message(func(message: String) -> bool: return text in message, text)

	func _last_message(accepts: Callable, text: String) -> Variant:
		return _check(_messages.slice(-1).any(accepts), "expected the failure %s, got %s", [text, _messages])


class GdtFileChain:
	extends GdtCheck

	var _path: String

	func _init(path: String) -> void:
		_path = path

	func exists() -> Variant:
		return _check(FileAccess.file_exists(_path), "expected a file at %s", [_path])

	func is_file() -> Variant:
		return exists()

	func is_script() -> Variant:
		return _check(ResourceLoader.exists(_path) and load(_path) is GDScript, "expected a script at %s", [_path])

	func contains_exactly(rows: Array) -> Variant:
		var found := Array(FileAccess.get_file_as_string(_path).replace("\r", "").split("\n"))
		return _check(FileAccess.file_exists(_path) and found == rows, "expected the lines %s, got %s", [rows, found])


class GdtResultChain:
	extends GdtCheck

	## A `GdUnitResult`.
	var _result: Variant

	func _init(result: Variant) -> void:
		_result = result

	func is_null() -> Variant:
		return _check(_result == null, "expected null, got %s", [_result])

	func is_not_null() -> Variant:
		return _check(_result != null, "expected a result, got null", [])

	func is_empty() -> Variant:
		return _says(&"is_empty")

	func is_success() -> Variant:
		return _says(&"is_success")

	func is_warning() -> Variant:
		return _says(&"is_warn")

	func is_error() -> Variant:
		return _says(&"is_error")

	func contains_message(text: String) -> Variant:
		if _result == null:
			return is_not_null()
		var message: String = _result.error_message() if _result.is_error() else _result.warn_message()
		return _check(not _result.is_success() and message == text, "expected the message %s, got %s", [text, message])

	func is_value(expected: Variant) -> Variant:
		var value: Variant = _result.value() if _result else null
		return _check(GdtValues.equal(value, expected), "expected the value %s, got %s", [expected, value])

	func is_equal(expected: Variant) -> Variant:
		return is_value(expected)

	func _says(question: StringName) -> Variant:
		return _check(_result != null and _result.call(question), "expected %s of %s", [question, _result])
