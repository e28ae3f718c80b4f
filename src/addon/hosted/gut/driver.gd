extends RefCounted
## Takes the project's GUT through the steps of its own loop, one at a time and in the order that the tool asks for.
##
## GUT calls a test class a "collected script". What the loop does between the steps is repeated here, without its
## pauses to repaint the window and its wait at the end.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const ADDON := "res://addons/gut/"
## The tool selects the tests and writes the reports, and nobody can press a button.
const OVERRIDES: Dictionary[String, Variant] = {
	"dirs": [],
	"tests": [],
	"selected": "",
	"inner_class": "",
	"unit_test_name": "",
	"junit_xml_file": "",
	"ignore_pause": true,
	"disable_colors": true,
}

## GUT's main node.
var gut: Node
## The test class that has been entered and not yet left.
var test_class: RefCounted

var _utils: GDScript
var _config: RefCounted
var _instance: Node
var _unfinished_test: RefCounted


## Compiles GUT, which is most of what a small suite costs. Says why it cannot run, or "".
func load_addon(settings: Dictionary) -> String:
	var loader: GDScript = load(ADDON + "gut_loader.gd")
	_utils = load(ADDON + "utils.gd")
	var main: GDScript = load(ADDON + "gut.gd")
	if not (_utils and _utils.can_instantiate() and main and main.can_instantiate()):
		return "its scripts have errors in Godot %s" % Engine.get_version_info()["string"]
	var verdict: String = _utils.make_install_check_text()
	if verdict != _utils.INSTALL_OK_TEXT:
		return verdict
	_utils.LazyLoader.load_all()
	_config = load(ADDON + "gut_config.gd").new()
	gut = main.new()
	if loader.has_method("restore_ignore_addons"):
		loader.restore_ignore_addons()
	_utils.WarningsManager.apply_warnings_dictionary(_utils.warnings_at_start)
	_config._load_dict_into(settings.merged(OVERRIDES, true), _config.options)
	return ""


## Adds the nodes that GUT's own runner has, except its window.
func enter_tree(root: Window) -> void:
	var runner := Node2D.new()
	runner.name = "GutRunner"
	# For reuse/check.gd.
	runner.set_meta(&"gdextest_framework", true)
	root.add_child(runner)
	gut._should_print_versions = false
	gut.add_children_to = runner
	runner.add_child(gut)
	_config.apply_options(gut)
	if "error_tracker" in gut:
		gut.error_tracker.register_logger(gut.error_tracker)


func stop() -> void:
	if gut == null:
		return
	if "error_tracker" in gut:
		gut.error_tracker.deregister_logger(gut.error_tracker)
	if not gut.is_inside_tree():
		gut.free()


func set_muted(is_muted: bool) -> void:
	if "error_tracker" in gut:
		gut.error_tracker.disabled = is_muted


## Null if the script does not load.
func load_suite(path: String) -> GDScript:
	var suite: GDScript = _utils.WarningsManager.load_script_using_custom_warnings(
		path, _utils.warnings_when_loading_test_scripts
	)
	return suite if suite and suite.can_instantiate() else null


## The test classes of a file, in GUT's order.
func collect(path: String) -> Array:
	var collector: RefCounted = gut.get_test_collector()
	collector.scripts = collector.scripts.filter(func(known: RefCounted) -> bool: return known.path != path)
	var known_count: int = collector.scripts.size()
	gut.add_script(path)
	if collector.scripts.size() == known_count + 1:
		_collect_inner_classes(collector, path)
	var can_run := func(found: RefCounted) -> bool: return not found.load_script().is_abstract()
	return collector.scripts.slice(known_count).filter(can_run)


## A hook script may take tests out of the run.
func is_collected(owner: RefCounted, test: RefCounted) -> bool:
	return owner in gut.get_test_collector().scripts and test in owner.tests


## Why GUT will run no test, or "".
func begin_run() -> String:
	if not gut._init_run():
		return "a hook script in GUT's settings does not exist, or does not extend GutHookScript"
	var hook: RefCounted = await gut._run_hook_script(gut.get_pre_run_script_instance())
	if hook and hook.should_abort():
		return "GUT's pre-run script aborted the run"
	gut.start_run.emit()
	gut._start_time = Time.get_ticks_msec()
	return ""


## The exit code that the post-run script asks for.
func end_run() -> int:
	var hook: RefCounted = await gut._run_hook_script(gut.get_post_run_script_instance())
	gut._is_running = false
	gut.end_run.emit()
	return hook.get_exit_code() if hook and hook.get_exit_code() else 0


func enter_class(entered: RefCounted) -> void:
	test_class = entered
	gut.start_script.emit(test_class)
	if gut.has_method("_create_script_instance"):
		_instance = gut._create_script_instance(test_class)
	else:
		_instance = test_class.get_new()
		gut.callv("_setup_script", [_instance, test_class].slice(0, gut.get_method_argument_count("_setup_script")))
	gut.get_doubler().set_strategy(gut.double_strategy)
	if not await gut._should_skip_script(_instance, test_class):
		test_class.was_run = true
		await gut._call_before_all(_instance, test_class)
	if _counts_orphans_by_class():
		gut.get_orphan_counter().record_orphans(test_class.get_full_name())


func leave_class() -> void:
	end_test()
	gut._current_test = null
	if not test_class.was_skipped:
		gut.logger.dec_indent()
		await gut._call_after_all(_instance, test_class)
		if _counts_orphans_by_class():
			gut.get_orphan_counter().end_script(test_class.get_filename_and_inner(), gut.log_level > 0)
		gut.add_children_to.remove_child(_instance)
		_instance.queue_free()
		gut.end_script.emit()
	test_class = null


## Whether a parametrised test has run some of its cases, and not the last.
func is_unfinished(test: RefCounted) -> bool:
	return test == _unfinished_test


func begin_test(test: RefCounted) -> void:
	end_test()
	gut.get_stubber().clear()
	gut.get_spy().clear()
	gut._current_test = test
	test.was_run = true
	_unfinished_test = test


## Runs the test that was begun, with its hooks. `case` is -1 if it has no parameter.
func run(case: int) -> void:
	if case > 0:
		gut.parameter_handler._call_count = case
	var started := Time.get_ticks_usec()
	var test := _unfinished_test
	if gut.get_method_argument_count("_run_test") > 2:
		await gut._run_test(_instance, test.name, case)
	else:
		await gut._run_test(_instance, test.name)
	test.time_taken += (Time.get_ticks_usec() - started) / 1e6
	if case == 0 and gut.parameter_handler == null:
		gut._fail("a test with a parameter must call use_parameters() for its default value")


## Known once the first case has run.
func case_count() -> int:
	var handler: RefCounted = gut.parameter_handler
	return handler.get_parameter_count() if handler and handler._params else 0


func end_test() -> void:
	if _unfinished_test:
		if _unfinished_test.arg_count > 0:
			gut._parameter_handler = null
		_unfinished_test.has_printed_name = false
		_unfinished_test = null
		gut.end_test.emit()


## Whether a test has dealt with the error, as `assert_engine_error` does.
func is_handled(error: Dictionary) -> bool:
	if "error_tracker" in gut:
		for of_one_test: Array in gut.error_tracker.errors.items.values():
			for tracked: RefCounted in of_one_test:
				if tracked.handled and tracked.file == error["file"] and tracked.line == error["line"]:
					return true
	return false


## Up to 9.5.0, GUT knows a class by how the engine prints it. That changed in Godot 4.6, where it overlooks them all.
func _collect_inner_classes(collector: RefCounted, path: String) -> void:
	var constants: Dictionary = load(path).get_script_constant_map()
	for name: String in constants:
		var is_named: bool = name.begins_with(collector.get_test_class_prefix())
		if is_named and constants[name] is GDScript and collector._does_inherit_from_test(constants[name]):
			var inner: RefCounted = _utils.CollectedScript.new(gut.logger)
			inner.path = path
			inner.inner_class_name = name
			collector._populate_tests(inner)
			collector.scripts.append(inner)


func _counts_orphans_by_class() -> bool:
	return gut.get_orphan_counter().has_method("end_script")
