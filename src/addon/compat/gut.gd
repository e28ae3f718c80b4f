class_name GdtGut
extends "migrated.gd"
## The functions of GUT that mean something else in [GdTest], or that it lacks. `gdextest migrate gut` calls them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Api := preload("../gdt.gd")
const Doubler := preload("gut_doubler.gd")
const Compare := preload("../runtime/compare.gd")


## One case for each of `parameters`, which the test gets as its only argument.
static func cases(parameters: Array) -> Array:
	return range(parameters.size()).map(func(index: int) -> Array: return [str(index), [parameters[index]]])


static func named_parameters(names: Array, rows: Array) -> Array:
	var named := []
	for row: Variant in rows:
		var values: Array = row if row is Array else [row]
		named.append({})
		for index in names.size():
			named[-1][names[index]] = values[index] if index < values.size() else null
	return named


## `answer` is what `should_skip_script` returned.
static func skips(answer: Variant) -> bool:
	var is_skipped: bool = answer is String or (answer is bool and answer)
	if is_skipped:
		Api.skip(answer if answer is String else "should_skip_script")
	return is_skipped


## In GUT, a check that fails afterwards still fails the test.
static func pending(text: Variant = "") -> void:
	Api.pending(str(text))
	Run.is_void = false


static func skip_if_godot_version_lt(version: String) -> bool:
	return _compare_engine_with(version) < 0 and skips("needs Godot %s or later" % version)


static func skip_if_godot_version_ne(version: String) -> bool:
	return _compare_engine_with(version) != 0 and skips("needs Godot " + version)


static func double(type: Variant, is_partial := false) -> Variant:
	# The doubler's own `new` hides the constructor.
	var doubler: Variant = RefCounted.new()
	doubler.set_script(Doubler)
	doubler.type = type
	doubler.is_partial = is_partial
	return doubler


static func partial_double(type: Variant) -> Variant:
	return double(type, true)


## Calls `stub` with every double of `type` that [method double] makes or has made.
static func stub_class(type: Variant, stub: Callable) -> void:
	Doubler.stub_class(type, stub)


static func is_passing() -> bool:
	return Run.assertions > 0 and not has_failed()


## Values of unrelated types fail.
static func assert_ne(got: Variant, other: Variant, text: Variant = "") -> void:
	if typeof(got) == TYPE_NIL or typeof(other) == TYPE_NIL or Compare._comparable(got, other):
		Api.assert_ne(got, other, str(text))
	else:
		Run.check(false, str(text), "cannot compare %s with %s", [got, other])


## Each axis of a vector has its own margin.
static func assert_almost_eq(got: Variant, expected: Variant, margin: Variant, text: Variant = "") -> void:
	Run.check(_is_near(got, expected, margin), str(text), "expected %s to be %s ± %s", [got, expected, margin])


static func assert_almost_ne(got: Variant, other: Variant, margin: Variant, text: Variant = "") -> void:
	Run.check(not _is_near(got, other, margin), str(text), "expected %s not to be %s ± %s", [got, other, margin])


## The ends count as outside.
static func assert_not_between(got: Variant, low: Variant, high: Variant, text: Variant = "") -> void:
	var holds: bool = low <= high and not (got > low and got < high)
	Run.check(holds, str(text), "expected %s not to be between %s and %s", [got, low, high])


## Asks the `has` method of any value.
static func assert_has(holder: Variant, element: Variant, text: Variant = "") -> void:
	Run.check(holder.has(element), str(text), "expected %s to contain %s", [holder, element])


static func assert_does_not_have(holder: Variant, element: Variant, text: Variant = "") -> void:
	Run.check(not holder.has(element), str(text), "expected %s not to contain %s", [holder, element])


## Only an object can pass.
static func assert_is(object: Variant, type: Variant, text: Variant = "") -> void:
	var holds := typeof(object) == TYPE_OBJECT and typeof(type) == TYPE_OBJECT and is_instance_of(object, type)
	Run.check(holds, str(text), "expected %s to be an instance of %s", [object, type])


static func assert_string_contains(text: Variant, part: Variant, match_case: Variant = true) -> void:
	var holds: bool = text is String and part is String and _find(text, part, match_case) >= 0
	Run.check(holds, "", "expected %s to contain %s", [text, part])


static func assert_string_starts_with(text: Variant, part: Variant, match_case: Variant = true) -> void:
	Run.check(_find(text, part, match_case) == 0, "", "expected %s to start with %s", [text, part])


## The first occurrence has to be the one at the end.
static func assert_string_ends_with(text: Variant, part: Variant, match_case: Variant = true) -> void:
	var index := _find(text, part, match_case)
	Run.check(index >= 0 and index == len(text) - len(part), "", "expected %s to end with %s", [text, part])


static func assert_eq_deep(got: Variant, expected: Variant) -> void:
	if Api.assert_typeof(got, typeof(expected)):
		Api.assert_eq(got, expected)


static func assert_ne_deep(got: Variant, other: Variant) -> void:
	Run.check(typeof(got) != typeof(other) or got != other, "", "expected a value other than %s", [other])


static func assert_file_exists(path: String) -> void:
	Api.assert_file(path).is_file()


static func assert_file_does_not_exist(path: String) -> void:
	Run.check(not FileAccess.file_exists(path), "", "expected no file %s", [path])


static func assert_file_empty(path: String) -> void:
	Api.assert_file(path).is_file().is_empty()


static func assert_file_not_empty(path: String) -> void:
	Run.check(FileAccess.file_exists(path) and not is_file_empty(path), "", "expected content in %s", [path])


static func assert_accessors(object: Object, property: String, default: Variant, set_to: Variant) -> void:
	var getter := ("is_" if object.has_method("is_" + property) else "get_") + property
	_check_accessors(object, getter, "set_" + property, default, set_to)


## The property has both a getter and a setter.
static func assert_property(object: Object, property: String, default: Variant, set_to: Variant) -> void:
	_check_accessors(object, "@%s_getter" % property, "@%s_setter" % property, default, set_to)


static func assert_property_with_backing_variable(
	object: Object, property: String, default: Variant, set_to: Variant, backing: Variant = null
) -> void:
	var name: String = backing if backing else "_" + property
	if Run.check(name in object, "", "expected %s to have the variable %s", [object, name]):
		Api.assert_eq(object.get(name), default)
		assert_property(object, property, default, set_to)
		Api.assert_eq(object.get(name), set_to)


## Takes a signal and a callable or an object, or else a source, a target, a signal's name and perhaps a method's.
static func assert_connected(...arguments: Array) -> void:
	Run.check(_is_connected(arguments), "", "expected a connection: %s", [arguments])


static func assert_not_connected(...arguments: Array) -> void:
	Run.check(not _is_connected(arguments), "", "expected no connection: %s", [arguments])


## Like the next five, takes a signal, or an object and a signal's name.
static func assert_signal_emitted(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_emitted, _signal_apart(arguments))


static func assert_signal_not_emitted(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_not_emitted, _signal_apart(arguments))


static func assert_signal_emit_count(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_emit_count, _signal_apart(arguments))


static func assert_signal_emitted_with_parameters(...arguments: Array) -> void:
	var apart := _signal_apart(arguments)
	var emitted: Variant = Run.call_now(get_signal_parameters, apart.slice(0, 2) + apart.slice(3))
	assert_eq_deep(emitted, apart[2] if apart[2] is Array else "the parameters in an array")


static func get_signal_emit_count(...arguments: Array) -> int:
	return Run.call_now(Api.get_signal_emit_count, _signal_apart(arguments))


static func get_signal_parameters(...arguments: Array) -> Variant:
	return Run.call_now(Api.get_signal_parameters, _signal_apart(arguments))


## Like the next four, takes a method with its arguments bound, or a double, a method's name and perhaps arguments.
static func assert_called(...arguments: Array) -> void:
	_check_calls(_call_apart(arguments), ">=", 1)


static func assert_not_called(...arguments: Array) -> void:
	_check_calls(_call_apart(arguments), "==", 0)


static func assert_called_count(method: Callable, count: int) -> void:
	_check_calls(_call_apart([method]), "==", count)


static func assert_call_count(target: Object, method: String, count: int, arguments: Variant = null) -> void:
	_check_calls([target, method, arguments], "==", count)


static func get_call_count(...arguments: Array) -> int:
	var apart := _call_apart(arguments)
	var calls: Array = Api.get_calls(apart[0], apart[1])
	return calls.size() if apart[2] == null else calls.count(apart[2])


static func get_call_parameters(...arguments: Array) -> Variant:
	var index: int = arguments.pop_back() if arguments.back() is int else -1
	var apart := _call_apart(arguments)
	var calls: Array = Api.get_calls(apart[0], apart[1])
	return calls[index] if index < calls.size() and index >= -calls.size() else null


## Like the next two, accounts for one error whose text contains `text` in any case.
static func assert_push_error(text: String, msg := "") -> void:
	_claim_text(["push_error"], text, msg)


static func assert_push_warning(text: String, msg := "") -> void:
	_claim_text(["push_warning"], text, msg)


static func assert_engine_error(text: String, msg := "") -> void:
	_claim_text(["engine", "script"], text, msg)


static func assert_push_error_count(count: int, msg := "") -> void:
	_claim_count(["push_error"], count, msg)


static func assert_push_warning_count(count: int, msg := "") -> void:
	_claim_count(["push_warning"], count, msg)


static func assert_engine_error_count(count: int, msg := "") -> void:
	_claim_count(["engine", "script"], count, msg)


## Also watches the signals of the object.
static func wait_for_signal(sig: Signal, max_seconds: float, _msg := "") -> bool:
	Api.watch_signals(sig.get_object())
	var recorder: Variant = Api.watch_signal(sig.get_object(), sig.get_name())
	var ended := func() -> bool: return recorder.count > 0
	return await wait_until(ended, max_seconds)


static func yield_to(object: Object, sig: StringName, max_seconds: float, _msg := "") -> bool:
	return await wait_for_signal(Signal(object, sig), max_seconds)


## Gives whether `condition` returned true in time. Running out of time is no failure.
static func wait_until(condition: Callable, max_seconds: float, ..._rest: Array) -> bool:
	return await _wait_for(true, condition, max_seconds)


static func wait_while(condition: Callable, max_seconds: float, ..._rest: Array) -> bool:
	return await _wait_for(false, condition, max_seconds)


static func did_wait_timeout() -> bool:
	return Run.state.get("timed_out", false)


static func add_child_autofree(child: Node, readable_name := false) -> Variant:
	node().add_child(child, readable_name)
	return Api.autofree(child)


static func simulate(target: Node, frames: int, delta: float, only_if_processing := false) -> void:
	for frame in frames:
		if target.has_method(&"_process") and (not only_if_processing or target.is_processing()):
			target._process(delta)
		if target.has_method(&"_physics_process") and (not only_if_processing or target.is_physics_processing()):
			target._physics_process(delta)
		for child in target.get_children():
			simulate(child, 1, delta, only_if_processing)


static func replace_node(base: Node, path_or_node: Variant, replacement: Node) -> void:
	var old: Node = path_or_node if path_or_node is Node else base.get_node(path_or_node)
	var parent := old.get_parent()
	parent.remove_child(old)
	parent.add_child(replacement)
	replacement.name = old.name
	replacement.owner = parent
	for group in old.get_groups():
		replacement.add_to_group(group)
	old.queue_free()


static func p(text: Variant, _level := 0) -> void:
	print(text)


static func file_touch(path: String) -> void:
	FileAccess.open(path, FileAccess.WRITE)


static func file_delete(path: String) -> void:
	DirAccess.remove_absolute(path)


static func is_file_empty(path: String) -> bool:
	return FileAccess.file_exists(path) and FileAccess.get_file_as_bytes(path).is_empty()


static func get_file_as_text(path: String) -> String:
	return FileAccess.get_file_as_string(path)


static func directory_delete_files(path: String) -> void:
	if DirAccess.dir_exists_absolute(path):
		for file in DirAccess.get_files_at(path):
			file_delete(path.path_join(file))


static func _compare_engine_with(version: String) -> int:
	var parts := version.split(".")
	for index in mini(parts.size(), 3):
		var difference: int = Engine.get_version_info()[["major", "minor", "patch"][index]] - parts[index].to_int()
		if difference != 0:
			return difference
	return 0


static func _is_near(got: Variant, expected: Variant, margin: Variant) -> bool:
	var low: Variant = expected - margin
	var high: Variant = expected + margin
	var is_vector := typeof(got) in [TYPE_VECTOR2, TYPE_VECTOR3, TYPE_VECTOR4]
	return got.clamp(low, high) == got if is_vector else got >= low and got <= high


## An empty `part` is never found.
static func _find(text: String, part: String, match_case: Variant) -> int:
	return text.find(part) if match_case else text.findn(part)


static func _check_accessors(object: Object, getter: String, setter: String, default: Variant, value: Variant) -> void:
	if Api.assert_has_method(object, getter) and Api.assert_has_method(object, setter):
		Api.assert_eq(object.call(getter), default)
		object.call(setter, value)
		Api.assert_eq(object.call(getter), value)


static func _is_connected(arguments: Array) -> bool:
	var sig: Signal = arguments[0] if arguments[0] is Signal else Signal(arguments[0], arguments[2])
	var target: Variant = Callable(arguments[1], arguments[3]) if arguments.size() > 3 else arguments[1]
	if not sig.get_object().has_signal(sig.get_name()):
		return false
	var is_to_target := func(link: Dictionary) -> bool: return link["callable"].get_object() == target
	return sig.is_connected(target) if target is Callable else sig.get_connections().any(is_to_target)


static func _signal_apart(arguments: Array) -> Array:
	var first: Variant = arguments[0]
	return [first.get_object(), first.get_name()] + arguments.slice(1) if typeof(first) == TYPE_SIGNAL else arguments


## The double, the method's name, and the arguments or null.
static func _call_apart(arguments: Array) -> Array:
	if arguments[0] is not Callable:
		return (arguments + [null]).slice(0, 3)
	var method: Callable = arguments[0]
	var apart: Array = [method.get_object(), method.get_method(), null]
	if method.get_bound_arguments_count() > 0:
		apart[2] = method.get_bound_arguments()
	return apart


static func _check_calls(apart: Array, operator: String, count: int) -> void:
	Run.module(&"doubles").check_count(apart[0], apart[1], apart[2], operator, count, "")


static func _claim_text(kinds: Array, text: String, msg: String) -> void:
	var mentions := func(error: Dictionary) -> bool:
		return error["message"].containsn(text) or error.get("condition", "").containsn(text)
	claim_one(open_errors(kinds), mentions, text, msg)


static func _claim_count(kinds: Array, count: int, msg: String) -> void:
	var found := errors(kinds)
	Run.module(&"errors").claim(found.slice(0, count))
	Run.check(found.size() == count, msg, "expected %s of the kinds %s, got %s", [count, kinds, found.size()])


static func _wait_for(wanted: bool, condition: Callable, max_seconds: float) -> bool:
	var accepts := func(answer: Variant) -> bool: return is_same(answer, true) == wanted
	var ended: Callable = Run.module(&"wait").asking(condition, accepts)
	var held: bool = await Run.module(&"wait").until(ended, ceili(max_seconds * 1000.0))
	Run.state["timed_out"] = not held
	return held
