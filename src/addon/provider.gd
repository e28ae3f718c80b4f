extends RefCounted
## Runs GDScript suites for the worker, as docs/protocol.md describes.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("runtime/run.gd")
const GdtGroup := preload("runtime/group.gd")
const MANY_SUITES := 8
## Where the sources of the engine are, as its errors name them.
const ENGINE_FOLDERS := ["core", "drivers", "editor", "modules", "platform", "scene", "servers"]

## The suite's own class under "", and its `describe_` classes under their names.
var _groups: Dictionary[String, GdtGroup] = {}
var _entered_inner: GdtGroup
var _plugin_scripts: Array[GDScript] = []
var _plugins: RefCounted
var _running := false
## The adapter of each suite that runs under another framework, and that of the open suite.
var _adapters_by_suite: Dictionary[String, RefCounted] = {}
var _adapters: Array[RefCounted] = []
var _adapter: RefCounted


func attach(worker: Node, options: Dictionary) -> void:
	Run.worker = worker
	Run.options = options
	# Clones of this engine inherit what is compiled here. A small run is faster if it compiles only what it uses.
	load(Run.ADDON + "gd_test.gd")
	if options.get("suites", 1) > 1:
		Run.module(&"nested")
	if options.get("suites", 1) >= MANY_SUITES:
		load(Run.ADDON + "gdt.gd")
		for module: StringName in [&"describe", &"measure", &"signals", &"cases"]:
			Run.module(module)
	if options.get("plugins"):
		_plugin_scripts = Run.module(&"plugins").load_scripts(options["plugins"])
	if options.get("is_all_hosted"):
		_excuse_boot_errors(worker)
	if Engine.is_editor_hint():
		_excuse_editors_own_errors(worker)
	var hosted: Dictionary = options.get("hosted", {})
	for framework: String in hosted:
		var adapter: RefCounted = load(Run.ADDON + "hosted/%s.gd" % framework).new()
		adapter.attach(worker, options.merged(hosted[framework], true))
		_adapters.append(adapter)
		for suite: String in hosted[framework]["paths"]:
			_adapters_by_suite[suite] = adapter


func open(suite: String, total: int) -> Variant:
	var previous := _adapter
	_adapter = _adapters_by_suite.get(suite)
	if previous and previous != _adapter and previous.has_method("stand_by"):
		previous.stand_by()
	if _adapter:
		return await _adapter.open(suite, total)
	Run.suite = suite
	_begin("")
	var suite_class := load(suite) as GDScript
	if suite_class == null or not (suite_class.can_instantiate() or suite_class.is_abstract()):
		return null
	var keys := _find_tests(suite_class)
	if _plugin_scripts and not _plugins:
		_plugins = Run.module(&"plugins").new(_plugin_scripts, total)
	if _plugins:
		await _plugins.call_fixtures(&"before_suite")
	await _groups[""].enter()
	return keys


func start(key: String) -> bool:
	if _adapter:
		Run.worker.leave_to_framework()
		return _adapter.start(key)
	_running = true
	# Not awaited: the test goes on by itself, and `poll` tells when it has ended.
	_run.call(key)
	return _running


func poll(tick: String) -> bool:
	if _adapter:
		return _adapter.poll(tick)
	Run.settle_waits(tick)
	return _running


func cancel() -> void:
	if _adapter:
		_adapter.cancel()
		return
	_set_in_body(false)
	# The test is red already, and whatever it was waiting for is no missing await.
	Run.is_void = true
	Run.waits.clear()
	Run.clean_up_to(0)
	Run.run_exit_hooks()


func close() -> void:
	if _adapter:
		await _adapter.close()
		return
	_begin("")
	await _enter_inner(null)
	if _groups:
		await _groups[""].leave()
		if _plugins:
			await _plugins.call_fixtures(&"after_suite")
	_groups.clear()
	Run.state.clear()


func finish() -> void:
	for adapter: RefCounted in _adapters:
		adapter.finish()
	# Once the tree is gone, a thread's load can get stuck, and a check that fails there needs this.
	if Run.worker.has_busy_thread():
		Run.module(&"describe")
	if _plugins:
		_plugins.end_run()
	_plugins = null
	Run.clean_up_to(0)
	Run.run_exit_hooks()


func detach() -> void:
	Run.worker = null


## Other frameworks start after the autoloads and miss their errors, so a project that passes there may have some.
func _excuse_boot_errors(worker: Node) -> void:
	for error: Dictionary in worker.errors():
		if not error["script"] and not error["warning"]:
			worker.expect_error(error["index"])


## As it starts, the editor complains of files that no test asked for, such as export presets of a newer version.
func _excuse_editors_own_errors(worker: Node) -> void:
	for error: Dictionary in worker.errors():
		var is_engines: bool = str(error["file"]).trim_prefix("./").get_slice("/", 0) in ENGINE_FOLDERS
		if is_engines and not error["script"] and not error["stack"]:
			worker.expect_error(error["index"])


func _find_tests(suite_class: GDScript) -> Array:
	_groups = {"": GdtGroup.new(suite_class)}
	var keys := Array(_groups[""].tests)
	var declaring := suite_class
	while declaring:
		var constants := declaring.get_script_constant_map()
		for name: String in constants:
			if name.begins_with("describe_") and constants[name] is GDScript and not _groups.has(name):
				_groups[name] = GdtGroup.new(constants[name])
				for test in _groups[name].tests:
					keys.append(name + "/" + test)
		declaring = declaring.get_base_script()
	return keys


func _begin(test: String) -> void:
	Run.test = test
	Run.begin_step()
	_set_in_body(false)
	Run.intercepted = null


# A script error ends only the function that it is in, so this one does nothing that could raise one.
func _run(key: String) -> void:
	_begin(key)
	var path := key.get_slice("[", 0)
	var group: GdtGroup = _groups.get(path.get_base_dir())
	var name := path.get_file()
	var mark := Run.cleanup_mark()
	if group == null or not group.methods.has(name):
		Run.fail("%s has no function %s" % [Run.suite, path])
	elif _groups[""].skipped:
		Run.skipped = _groups[""].skipped
	else:
		await _enter_inner(group if "/" in path else null)
		mark = Run.cleanup_mark()
		await _run_in(group, name, key)
	_running = false
	# The engine silently drops a deferred call whose object is gone, so the clean-up queues behind the test's calls
	# and those that they defer. The worker drains the queue before it takes the result.
	_defer.call_deferred(_conclude.bind(mark))


func _defer(function: Callable) -> void:
	function.call_deferred()


func _conclude(cleanup_mark: int) -> void:
	Run.end_waits("the test")
	Run.clean_up_to(cleanup_mark)
	if _plugins:
		_plugins.end_test()
	Run.end_step()


func _run_in(group: GdtGroup, name: String, key: String) -> void:
	if group.skipped:
		Run.skipped = group.skipped
		return
	var instance := group.instance()
	if instance == null:
		Run.fail("cannot create the suite: its class must not be abstract, and _init must need no arguments")
		return
	var arguments: Variant = []
	if group.methods.has("get_%s_cases" % name) or group.required_arguments(name) > 0:
		arguments = await Run.module(&"cases").arguments(group, instance, name, key)
		if arguments == null:
			return
	if _plugins:
		_plugins.begin_test()
	await group.call_hook(instance, &"before_each")
	if _plugins:
		await _plugins.call_fixtures(&"before_each")
	Run.orphans_at_start = Run.orphan_count()
	if not Run.skipped:
		_set_in_body(true)
		await _call_test(instance, name, arguments)
		_set_in_body(false)
		Run.worker.fail_if_muted()
	Run.end_waits(name)
	await group.call_hook(instance, &"after_each")
	if _plugins:
		await _plugins.call_fixtures(&"after_each")


func _set_in_body(is_in_body: bool) -> void:
	Run.is_in_body = is_in_body
	Run.is_void = false


func _call_test(instance: Variant, name: String, arguments: Array) -> void:
	# Home-made runners take a returned false for a failure, and a suite may have come from one.
	if is_same(await instance.callv(name, arguments), false) and not (Run.failures or Run.skipped):
		Run.fail("%s returned false" % name)


## The suite hooks of a `describe_` class run around its own tests, not around those of the whole file.
func _enter_inner(group: GdtGroup) -> void:
	if group == _entered_inner:
		return
	if _entered_inner:
		await _entered_inner.leave()
	_entered_inner = group
	if group:
		await group.enter()
	Run.worker.keep_set_up()
