class_name GdtGut
extends "gut/waits.gd"
## The functions of GUT that mean something else in [GdTest], or that it lacks. `gdextest migrate gut` calls them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## Only GUT's log reads this.
static var wait_log_delay := 0.5
## The failures and assertions of the earlier tests, by suite and inner class.
static var _earlier_counts: Dictionary[Array, Vector2i] = {}
## How many cases each test has.
static var _case_counts: Dictionary[String, int] = {}
## Where the clean-ups of `before_all` begin, until the first test.
static var _suite_mark := -1
## The instance `id` and `path` of the latest script with inner classes, and once it had its turn, `is_entered`.
static var _script := {}


class GdtLog:
	func log(text: Variant = "", _format: Variant = null) -> void:
		print(text)

	func debug(text: Variant) -> void:
		print(text)

	func info(text: Variant) -> void:
		print(text)

	func warn(text: Variant) -> void:
		Run.note(Run.module(&"describe").plain(text))

	func deprecated(text: Variant, _instead: Variant = null) -> void:
		warn(text)

	func error(text: Variant) -> void:
		Run.fail(str(text))


## In GUT, what `before_all` frees automatically or watches lasts only for the first test, and its stubs not at all.
static func begin_suite() -> void:
	_suite_mark = Run.cleanup_mark() if _suite_mark < 0 else _suite_mark
	Run.state["orphans"] = Node.get_orphan_node_ids()
	ignore_errors_of_hooks()


## GUT looks for errors only while the test's own function runs.
static func ignore_errors_of_hooks() -> void:
	Errors.leave_out_hooks()


## Applies GUT's rules to the test: for errors and warnings, for orphans, and for what `before_all` left.
static func begin_test() -> void:
	if Run.state.has("gut_test"):
		return
	Run.state.merge({"gut_test": true, "gut_stubs": [], "orphans": Node.get_orphan_node_ids()}, true)
	for calls: Array in Run.state.get("gut_calls", []):
		calls.clear()
	if _suite_mark >= 0:
		Run.on_end(Run.clean_up_to.bind(_suite_mark))
		_suite_mark = -1
	Run.on_end(func() -> void: _earlier_counts[_group()] = _counts())
	ignore_errors_of_hooks()
	_forget_other_waits()
	var failing: Variant = _config.get("failure_error_types", ["engine", "push_error"])
	if _config.has("failure_error_types"):
		Errors.allow(func(kind: String) -> bool: return kind not in failing)
	if "engine" in failing:
		Run.on_end(_fail_on_engine_warnings)


## Whether the script's own tests have their turn. Until then, and afterwards, its hooks do nothing.
static func is_in_script(suite: Object) -> bool:
	if _script.get("id") != suite.get_instance_id():
		_script = {"id": suite.get_instance_id(), "path": Run.suite}
	return _script.get("is_entered", false)


## Calls `before_all` for the first of those tests. False after a skip.
static func enter_script(suite: Object) -> bool:
	return is_in_script(suite) or not skips(await _enter(suite))


## Before an inner class begins. GUT calls the script's suite hooks even if it has no tests.
static func leave_script() -> void:
	var suite := instance_from_id(_script["id"]) if _script.get("path") == Run.suite else null
	if suite and not _script.has("is_entered"):
		await _enter(suite)
	if suite and is_in_script(suite) and suite.has_method(&"after_all"):
		await suite.after_all()
	_script["is_entered"] = false


## One case for each of `parameters`, which the test gets as its only argument.
static func cases(parameters: Array) -> Array:
	_case_counts[Run.test.get_slice("[", 0)] = parameters.size()
	return range(parameters.size()).map(func(index: int) -> Array: return [str(index), [parameters[index]]])


## GUT reads the parameters after `before_each`, and cases are read before it.
static func current(parameters: Array) -> Variant:
	if parameters.size() != _case_counts.get(Run.test.get_slice("[", 0)):
		Run.fail("before_each must not change the number of parameters")
	return parameters[Run.test.get_slice("[", 1).to_int()]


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
	if _is_skip(answer):
		Api.skip(answer if answer is String else "should_skip_script")
	return _is_skip(answer)


## In GUT, a check that fails afterwards still fails the test.
static func pending(text: Variant = "") -> void:
	_mark_at_end(Api.pending, str(text))


static func skip_if_godot_version_lt(version: String) -> bool:
	return _skip_if(_compare_engine_with(version) < 0, "needs Godot %s or later" % version)


static func skip_if_godot_version_ne(version: String) -> bool:
	return _skip_if(_compare_engine_with(version) != 0, "needs Godot " + version)


static func is_passing() -> bool:
	return Run.assertions > 0 and not has_failed()


## Like the next two, counts for all tests of the class so far.
static func get_fail_count() -> int:
	return _counts().x


static func get_assert_count() -> int:
	return _counts().y


static func get_pass_count() -> int:
	return get_assert_count() - get_fail_count()


static func get_logger() -> GdtLog:
	return GdtLog.new()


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


static func get_file_as_text(path: String) -> String:
	return FileAccess.get_file_as_string(path)


static func directory_delete_files(path: String) -> void:
	if DirAccess.dir_exists_absolute(path):
		for file in DirAccess.get_files_at(path):
			file_delete(path.path_join(file))


## Gives the answer of `should_skip_script`.
static func _enter(suite: Object) -> Variant:
	var answer: Variant = await suite.should_skip_script() if suite.has_method(&"should_skip_script") else false
	if not _is_skip(answer):
		_script["is_entered"] = true
		await suite.before_all()
	return answer


static func _is_skip(answer: Variant) -> bool:
	return answer is String or (answer is bool and answer)


static func _skip_if(holds: bool, reason: String) -> bool:
	if holds:
		_mark_at_end(Api.skip, reason)
	return holds


## Calls `mark` when the test ends. Calling it at once would keep the rest of the test from running or from failing.
static func _mark_at_end(mark: Callable, reason: String) -> void:
	if Run.is_in_body or Run.state.has("gut_test"):
		Run.on_end(mark.bind(reason))
	else:
		Run.note(reason)


static func _counts() -> Vector2i:
	return _earlier_counts.get(_group(), Vector2i.ZERO) + Vector2i(Run.failures.size(), Run.assertions)


static func _compare_engine_with(version: String) -> int:
	var parts := version.split(".")
	for index in mini(parts.size(), 3):
		var difference: int = Engine.get_version_info()[["major", "minor", "patch"][index]] - parts[index].to_int()
		if difference != 0:
			return difference
	return 0


static func _fail_on_engine_warnings() -> void:
	for error: Dictionary in Errors.unclaimed(["engine"]) if Run.worker and Run.worker.error_count() else []:
		if error["warning"]:
			Run.fail("an engine warning fails a test of GUT: " + error["message"])
