extends RefCounted
## The chains of gdUnit4 for signals, functions, errors, failures, files and results.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtCheck := preload("gd_unit_check.gd")


class GdtWaiting:
	extends GdtCheck

	var _timeout_ms := 2000

	func wait_until(timeout_ms := 2000) -> Variant:
		_timeout_ms = timeout_ms if timeout_ms > 0 else 2000
		return self


class GdtSignalChain:
	extends GdtWaiting

	var _source: Variant
	var _recorders := {}

	## Records from the first chain or `monitor_signals` of this test.
	func _init(source: Variant) -> void:
		_source = source
		if is_instance_valid(source):
			_recorders = Run.state.get_or_add(["monitor", source.get_instance_id()], {})
			for description: Dictionary in source.get_signal_list() if _recorders.is_empty() else []:
				_recorders[description["name"]] = Run.module(&"signals").watch(source, description["name"])

	func is_signal_exists(name: String) -> Variant:
		return _check(_recorders.has(name), "expected %s to have the signal %s", [_source, name])

	func is_null() -> Variant:
		return _check(_source == null, "expected null, got %s", [_source])

	func is_not_null() -> Variant:
		return _check(_source != null, "expected an object, got null", [])

	func is_emitted(name: String, arguments := []) -> Variant:
		return await _expect(true, name, arguments)

	func is_not_emitted(name: String, arguments := []) -> Variant:
		return await _expect(false, name, arguments)

	## An emission counts once, and only with exactly these arguments.
	func _expect(wanted: bool, name: String, arguments: Array) -> Variant:
		if not _recorders.has(name):
			return is_signal_exists(name)
		var emissions: Array = _recorders[name].emissions
		var matches := func(given: Array) -> bool: return GdtValues.equal(given, arguments)
		var came: bool = await Run.module(&"wait").until(emissions.any.bind(matches), _timeout_ms)
		var template := "expected %s %s with %%s within %d ms; its emissions were %%s"
		_check(
			came == wanted,
			template % ["the signal" if wanted else "no signal", name, _timeout_ms],
			[arguments, emissions]
		)
		emissions.assign(emissions.filter(func(given: Array) -> bool: return not matches.call(given)))
		return self


class GdtFuncChain:
	extends GdtWaiting

	var _source: Object
	var _method: String
	var _arguments: Array

	func _init(source: Object, method: String, arguments: Array) -> void:
		_source = source
		_method = method
		_arguments = arguments

	func is_null() -> Variant:
		return await _comes_to(null, true)

	func is_not_null() -> Variant:
		return await _comes_to(null, false)

	func is_true() -> Variant:
		return await _comes_to(true, true)

	func is_false() -> Variant:
		return await _comes_to(false, true)

	func is_equal(expected: Variant) -> Variant:
		return await _comes_to(expected, true)

	func is_not_equal(other: Variant) -> Variant:
		return await _comes_to(other, false)

	## The method may itself wait, and an answer that comes too late does not count.
	func _comes_to(value: Variant, wanted: bool) -> Variant:
		if not _source.has_method(_method):
			return _check(false, "%s has no method %s", [_source, _method])
		var poll := {"is_busy": false, "held": false, "answer": null}
		var ask := func() -> void:
			poll["is_busy"] = true
			poll["answer"] = await _source.callv(_method, _arguments)
			poll["held"] = GdtValues.equal(poll["answer"], value) == wanted
			poll["is_busy"] = false
		var condition := func() -> bool:
			if not poll["is_busy"] and not poll["held"]:
				ask.call()
			return poll["held"]
		var held: bool = await Run.module(&"wait").until(condition, _timeout_ms)
		var template := "timed out after %d ms: expected %s() %s return %%s, got %%s"
		return _check(held, template % [_timeout_ms, _method, "to" if wanted else "not to"], [value, poll["answer"]])


class GdtErrorChain:
	extends GdtCheck

	var _code: Callable

	func _init(code: Callable) -> void:
		_code = code

	func is_success() -> Variant:
		var raised: Array = await _raised(["push_error", "push_warning", "script", "engine"])
		return _check(raised.is_empty(), "expected no error or warning, got %s", [raised.size()])

	func is_push_error(message: Variant) -> Variant:
		return await _raises(["push_error"], message)

	func is_push_warning(message: Variant) -> Variant:
		return await _raises(["push_warning"], message)

	func is_runtime_error(message: Variant) -> Variant:
		return await _raises(["script"], message)

	func _raised(kinds: Array) -> Array:
		var since: int = Run.worker.error_count()
		await _code.call()
		return Migrated.open_errors(kinds, since)

	func _raises(kinds: Array, message: Variant) -> Variant:
		var reads := func(error: Dictionary) -> bool: return GdtValues.equal(error["message"], message)
		Migrated.claim_one(await _raised(kinds), reads, message, _override)
		return self


class GdtFailureChain:
	extends GdtCheck

	var _messages: Array

	func _init(failures: Array) -> void:
		_messages = failures.map(
			func(fact: Dictionary) -> String: return fact["message"].get_slice("\ncalled from ", 0)
		)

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
		var message: String = _result.error_message() if _result.is_error() else _result.warn_message()
		return _check(not _result.is_success() and message == text, "expected the message %s, got %s", [text, message])

	func is_value(expected: Variant) -> Variant:
		var value: Variant = _result.value() if _result else null
		return _check(GdtValues.equal(value, expected), "expected the value %s, got %s", [expected, value])

	func is_equal(expected: Variant) -> Variant:
		return is_value(expected)

	func _says(question: StringName) -> Variant:
		return _check(_result != null and _result.call(question), "expected %s of %s", [question, _result])
