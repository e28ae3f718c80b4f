class_name GdtUnit
extends "migrated.gd"
## The functions of gdUnit4 that mean something else in [GdTestCompatGdUnit], or that it lacks.
## `gdextest migrate gdunit4` calls them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

enum Comparator { EQUAL, LESS_THAN, LESS_EQUAL, GREATER_THAN, GREATER_EQUAL }

const Api := preload("../gdt.gd")
const GdtChain := preload("gd_unit_value_chain.gd")
const GdtValues := preload("gd_unit_values.gd")
const GdtChains := preload("gd_unit_chains.gd")
const Matcher := preload("../runtime/matcher.gd")

const RETURN_DEFAULTS := "RETURN_DEFAULTS"
const CALL_REAL_FUNC := "CALL_REAL_FUNC"
const TEMP_DIR := "user://tmp"
const TEXTS := [TYPE_STRING, TYPE_STRING_NAME]
const VECTORS := [TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I]


class GdtFuzzer:
	var _next: Callable
	var _iteration_index := 0

	func _init(next: Callable) -> void:
		_next = next

	func next_value() -> Variant:
		return _next.call()

	func iteration_index() -> int:
		return _iteration_index


static func assert_that(value: Variant) -> GdtChain:
	return assert_array(value) if typeof(value) >= TYPE_ARRAY else GdtChain.new(value, [])


static func assert_bool(value: Variant) -> GdtChain:
	return GdtChain.new(value, [TYPE_BOOL])


static func assert_int(value: Variant) -> GdtChain:
	return GdtChain.new(value, [TYPE_INT])


static func assert_float(value: Variant) -> GdtChain:
	return GdtChain.new(value, [TYPE_FLOAT])


static func assert_str(value: Variant) -> GdtChain:
	return GdtChain.new(value, TEXTS)


static func assert_vector(value: Variant, _check_types := true) -> GdtChain:
	return GdtChain.new(value, VECTORS)


static func assert_array(value: Variant, _check_types := true) -> GdtChain:
	return GdtChain.new(value, range(TYPE_ARRAY, TYPE_MAX))


static func assert_dict(value: Variant) -> GdtChain:
	return GdtChain.new(value, [TYPE_DICTIONARY])


static func assert_object(value: Variant) -> GdtChain:
	return GdtChain.new(value, range(TYPE_OBJECT, TYPE_MAX) + range(TYPE_VECTOR2, TYPE_OBJECT))


static func assert_file(path: String) -> GdtChains.GdtFileChain:
	return GdtChains.GdtFileChain.new(path)


# The chains that wait are owned, because nothing else holds them while they do.
static func assert_signal(source: Variant) -> GdtChains.GdtSignalChain:
	return Run.own(GdtChains.GdtSignalChain.new(source))


static func assert_func(source: Object, method: String, arguments := []) -> GdtChains.GdtFuncChain:
	return Run.own(GdtChains.GdtFuncChain.new(source, method, arguments))


static func assert_error(code: Callable) -> GdtChains.GdtErrorChain:
	return Run.own(GdtChains.GdtErrorChain.new(code))


static func assert_failure(checks: Callable) -> GdtChains.GdtFailureChain:
	return GdtChains.GdtFailureChain.new(Api.capture_failures(checks))


static func assert_failure_await(checks: Callable) -> GdtChains.GdtFailureChain:
	return GdtChains.GdtFailureChain.new(await Api.capture_failures_async(checks))


static func assert_result(result: Variant) -> GdtChains.GdtResultChain:
	return GdtChains.GdtResultChain.new(result)


## Also true after a failure that `assert_failure` expected.
static func is_failure() -> bool:
	return has_failed() or Run.state.has("has_failed")


static func tuple(...values: Array) -> Variant:
	return values


static func extr(path: String, arguments := []) -> Callable:
	return GdtValues.extract.bind(path, arguments)


static func monitor_signals(source: Object, auto_free := true) -> Object:
	Run.state.erase(["monitor", source.get_instance_id()])
	assert_signal(source)
	return Api.autoref(source) if auto_free else source


## Gives the argument of the emission, or its arguments if it has not exactly one.
static func await_signal_on(source: Object, name: String, arguments := [], timeout_ms := 2000) -> Variant:
	var recorder: Variant = Api.watch_signal(source, name)
	if recorder == null:
		return await Run.module(&"wait").refuse("%s has no signal %s" % [source, name])
	var emissions: Array = recorder.emissions
	var matches := func(given: Array) -> bool: return arguments.is_empty() or GdtValues.equal(given, arguments)
	var came: bool = await Run.module(&"wait").until(emissions.any.bind(matches), timeout_ms)
	if not Run.check(came, "", "timed out after %s ms: %s was not emitted with %s", [timeout_ms, name, arguments]):
		return null
	var found: Array = emissions.filter(matches)[0]
	return found[0] if found.size() == 1 else found


## `scene` is a packed scene, its path or a node.
static func scene_runner(scene: Variant, _verbose := false) -> Variant:
	var root: Node = scene if scene is Node else _loaded(scene).instantiate()
	# Loaded here, because few suites need it.
	var runner: GDScript = Run.keep(load.bind(Run.ADDON + "compat/gd_unit_scene_runner.gd"))
	return Run.own(runner.new(Api.add_child_autofree(root)))


## `type` may also be a path, or the name of an engine class.
static func mock(type: Variant, mode := RETURN_DEFAULTS) -> Variant:
	return full_doubles().make(_loaded(type), mode == CALL_REAL_FUNC, [])


static func spy(real: Variant) -> Variant:
	return mock(real, CALL_REAL_FUNC) if real is String or real is PackedScene else full_doubles().spy(real)


static func stub(double: Object, method: String, arguments: Array, value: Variant) -> void:
	Api.stub_with_args(double, method, arguments.map(_as_matcher), value)


## The method was called exactly `times` times with these arguments, since the last `reset`.
static func verify(double: Object, method: String, arguments: Array, times := 1) -> void:
	var state: Variant = Run.module(&"doubles")._state_with(double, method)
	if state == null:
		return
	var wanted: Array = [method, state.with_defaults(method, arguments)]
	var matching: Array = state.calls.filter(func(made: Array) -> bool: return GdtValues.equal(made, wanted))
	Run.state.get_or_add(["verified", double.get_instance_id()], []).append_array(matching)
	var template := "expected %s call(s) of %s with %s; its calls were %s"
	Run.check(matching.size() == times, "", template, [times, method, wanted[1], Api.get_calls(double, method)])


static func verify_no_more_interactions(double: Object) -> void:
	var verified: Array = Run.state.get(["verified", double.get_instance_id()], [])
	var others := Api.get_call_log(double).filter(func(made: Array) -> bool: return made not in verified)
	Run.check(others.is_empty(), "", "expected no calls but the verified ones, got %s", [others])


## Forgets the calls, and keeps the stubs.
static func reset(double: Object) -> void:
	Run.module(&"doubles")._state_of(double).calls.clear()
	Run.state.erase(["verified", double.get_instance_id()])


static func any_class(type: Variant) -> RefCounted:
	return Matcher.new("any %s" % type, func(value: Variant) -> bool: return is_instance_of(value, type))


static func any_vector() -> RefCounted:
	return Matcher.new("any vector", func(value: Variant) -> bool: return typeof(value) in VECTORS)


## One case for each row of arguments.
static func cases(rows: Array) -> Array:
	return range(rows.size()).map(func(index: int) -> Array: return [str(index), rows[index]])


## Calls `test` again and again, with the suite's hooks in between, until it fails.
static func fuzz(suite: Object, test: Callable, iterations := 1000, random_seed := -1) -> void:
	if random_seed != -1:
		seed(random_seed)
	for iteration in iterations:
		for hook: StringName in [&"after_test", &"before_test"] if iteration > 0 else []:
			if suite.has_method(hook):
				await suite.call(hook)
		for fuzzer: Variant in test.get_bound_arguments():
			if fuzzer is Object:
				fuzzer.set(&"_iteration_index", iteration + 1)
		await test.call()
		if has_failed():
			return


static func rangei(from: int, to: int) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> int: return randi_range(from, to))


static func eveni(from: int, to: int) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> int: return 2 * randi_range(ceili(from / 2.0), floori(to / 2.0)))


static func oddi(from: int, to: int) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> int: return eveni(from - 1, to - 1).next_value() + 1)


static func rangef(from: float, to: float) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> float: return randf_range(from, to))


static func rangev2(from: Vector2, to: Vector2) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> Vector2: return from + (to - from) * Vector2(randf(), randf()))


static func rangev3(from: Vector3, to: Vector3) -> GdtFuzzer:
	return GdtFuzzer.new(func() -> Vector3: return from + (to - from) * Vector3(randf(), randf(), randf()))


static func boolean() -> GdtFuzzer:
	return GdtFuzzer.new(func() -> bool: return randi() % 2 == 0)


static func create_temp_dir(relative_path: String) -> String:
	var path := TEMP_DIR.path_join(relative_path)
	DirAccess.make_dir_recursive_absolute(path)
	return path


static func create_temp_file(relative_path: String, name: String, mode := FileAccess.WRITE) -> FileAccess:
	return FileAccess.open(create_temp_dir(relative_path).path_join(name), mode)


static func clean_temp_dir() -> void:
	_empty_folder(create_temp_dir(""))


static func resource_as_string(path: String) -> String:
	return FileAccess.get_file_as_string(path).replace("\r", "")


static func resource_as_array(path: String) -> PackedStringArray:
	return resource_as_string(path).split("\n")


static func resource_as_var(path: String) -> Variant:
	return str_to_var(resource_as_string(path))


static func _loaded(type: Variant) -> Variant:
	if type is not String:
		return type
	if not ClassDB.class_exists(type):
		return load(type)
	# Only a script can name an engine class as a value.
	var naming := GDScript.new()
	naming.source_code = "var type: Variant = " + type
	naming.reload()
	return naming.new().type


static func _as_matcher(value: Variant) -> Variant:
	if typeof(value) not in [TYPE_OBJECT, TYPE_ARRAY, TYPE_DICTIONARY] or Matcher.is_matcher(value):
		return value
	return Matcher.new(str(value), func(given: Variant) -> bool: return GdtValues.equal(value, given))


static func _empty_folder(path: String) -> void:
	var folder := DirAccess.open(path)
	folder.include_hidden = true
	for name in folder.get_directories():
		if not folder.is_link(name):
			_empty_folder(path.path_join(name))
	for name in folder.get_directories() + folder.get_files():
		folder.remove(name)
