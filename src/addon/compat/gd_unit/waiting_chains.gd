extends RefCounted
## The chains of gdUnit4 for signals, functions and errors. They take as many frames as they do there.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtCheck := preload("check.gd")
const Migrated := preload("../migrated.gd")
const Errors := preload("../logged_errors.gd")


class GdtWaiting:
	extends GdtCheck

	var _timeout_ms := 2000

	func wait_until(timeout_ms := 2000) -> Variant:
		_timeout_ms = timeout_ms if timeout_ms > 0 else 2000
		return self


class GdtSignalChain:
	extends GdtWaiting

	var _source: Variant
	var _emissions := {}

	## Records from the first chain or `monitor_signals` of this test.
	func _init(source: Object) -> void:
		_source = source
		if source:
			_emissions = Run.state.get_or_add(["monitor", source.get_instance_id()], {})
			for description: Dictionary in source.get_signal_list() if _emissions.is_empty() else []:
				_emissions[description["name"]] = Migrated._watch(source, description["name"])

	func is_signal_exists(name: String) -> Variant:
		return _check(_emissions.has(name), "expected %s to have the signal %s", [_source, name])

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
		if not _emissions.has(name):
			return is_signal_exists(name)
		var emissions: Array = _emissions[name]
		var matches := func(given: Array) -> bool: return GdtValues.equal(given, arguments)
		var had_come := emissions.any(matches)
		var came: bool = had_come or await Run.module(&"wait").until(emissions.any.bind(matches), _timeout_ms)
		var template := "expected %s %s with %%s within %d ms; its emissions were %%s"
		_check(
			came == wanted,
			template % ["the signal" if wanted else "no signal", name, _timeout_ms],
			[arguments, emissions]
		)
		if had_come:
			await Run.tree().process_frame
		emissions.assign(emissions.filter(func(given: Array) -> bool: return not matches.call(given)))
		return self


class GdtFuncChain:
	extends GdtWaiting

	const SECONDS_BETWEEN_CALLS := 0.05

	var _source: Object
	var _method: String
	var _arguments: Array
	var _answer: Variant
	var _held := false
	var _is_asking := false

	func _init(source: Object, method: String, arguments: Array) -> void:
		_source = source
		_method = method
		_arguments = arguments
		if not source.has_method(method):
			_check(false, "%s has no method %s", [source, method])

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
			return _check(false, "cannot wait for the unknown method %s", [_method])
		_is_asking = true
		_ask_until.call(value, wanted)
		var had_held := _held
		if not had_held:
			await Run.module(&"wait").until(func() -> bool: return _held, _timeout_ms)
		_is_asking = false
		var template := "timed out after %d ms: expected %s() %s return %%s, got %%s"
		_check(_held, template % [_timeout_ms, _method, "to" if wanted else "not to"], [value, _answer])
		if had_held:
			await Run.tree().process_frame
		return self

	func _ask_until(value: Variant, wanted: bool) -> void:
		_held = false
		while _is_asking and not _held:
			_answer = await _source.callv(_method, _arguments)
			_held = GdtValues.equal(_answer, value) == wanted
			if not _held:
				await Run.tree().create_timer(SECONDS_BETWEEN_CALLS).timeout


class GdtErrorChain:
	extends GdtCheck

	var _code: Callable

	func _init(code: Callable) -> void:
		_code = code

	func is_success() -> Variant:
		var raised: Array = await _raised(Errors.KINDS)
		return _check(raised.is_empty(), "expected no error or warning, got %s", [raised.size()])

	func is_push_error(message: Variant) -> Variant:
		return await _raises(["push_error", "engine"], message)

	func is_push_warning(message: Variant) -> Variant:
		return await _raises(["push_warning"], message)

	func is_runtime_error(message: Variant) -> Variant:
		return await _raises(["script"], message)

	func _raised(kinds: Array) -> Array:
		var since: int = Run.worker.error_count()
		if _code.is_valid():
			await _code.call()
		else:
			_check(false, "cannot call %s", [_code])
		await Run.module(&"wait").process_frames(1)
		await Run.tree().physics_frame
		return Errors.unclaimed(kinds, since)

	func _raises(kinds: Array, message: Variant) -> Variant:
		var reads := func(error: Dictionary) -> bool: return GdtValues.equal(error["message"], message)
		Errors.claim_one(await _raised(kinds), reads, message, _override)
		return self
