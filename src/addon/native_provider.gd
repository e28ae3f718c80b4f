@tool
extends RefCounted
## Gives the single Callable of an extension's provider the methods that the worker calls.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")
@warning_ignore_start("unsafe_property_access")

const STAGED_ADDON: String = "res://addons/gdextest/"
## Under this name the engine's metadata holds `_load_helpers`, for the extension to call.
const HELPERS_META: StringName = &"gdextest_helpers"
## How a test asks for a window, by the name of its provider.
const WINDOW_MARKS: Dictionary[String, String] = {
	"gdextest_provider_cpp": "give it or its suite the trait `windowed()`",
	"gdextest_provider_rust": 'give it the option `display = "windowed"`',
}

var _dispatch: Callable
var _frames: RefCounted
var _has_suite_hooks: bool = false
var _worker: Node
var _options: Dictionary
var _is_opening: bool = false
## Null until a test calls a helper, since compiling them takes longer than most suites do.
var _helpers: RefCounted


## `frames` is the worker's, whose ticks drive a hook as they do a test.
func _init(frames: RefCounted) -> void:
	_frames = frames


## False until the extension has published its provider.
func find(key: String) -> bool:
	if Engine.has_meta(key):
		_dispatch = Engine.get_meta(key)
		Engine.remove_meta(key)
	return not _dispatch.is_null()


func attach(worker: Node, options: Dictionary) -> void:
	_worker = worker
	_options = options
	Engine.set_meta(HELPERS_META, _load_helpers)
	_has_suite_hooks = is_same(_dispatch.call("attach", worker), true)


func list() -> String:
	return _dispatch.call("list", null)


func open(suite: String, _total: int) -> Variant:
	_is_opening = true
	await _run_hook("open", suite)
	_is_opening = false
	return []


func start(key: String) -> bool:
	return _conclude_unless(_dispatch.call("start", key))


func poll(tick: String) -> bool:
	if _helpers:
		_helpers.settle(tick)
	return _conclude_unless(_dispatch.call("poll", tick))


func cancel() -> void:
	_dispatch.call("cancel", null)
	_conclude_unless(false)


func close() -> void:
	await _run_hook("close", "")
	if _helpers:
		_helpers.end_suite.call_deferred()


func finish() -> void:
	_dispatch.call("finish", "tests")


func detach() -> void:
	_dispatch.call("finish", "engine")
	# The Callable must not outlive the library that implements it.
	_dispatch = Callable()
	Engine.remove_meta(HELPERS_META)
	if _helpers:
		_helpers.detach()


func _run_hook(method: String, suite: String) -> void:
	var is_running: bool = _has_suite_hooks and _conclude_unless(_dispatch.call(method, suite))
	while is_running:
		is_running = poll(await _frames.ticked)


func _conclude_unless(is_running: bool) -> bool:
	if _helpers and not is_running:
		# Behind the calls that the test deferred, which the engine would drop once their objects are freed.
		_helpers.end_step.call_deferred(_is_opening)
	return is_running


func _load_helpers() -> RefCounted:
	if _helpers == null:
		# Where the project has the addon, a second copy could not declare the same classes.
		var is_staged: bool = ResourceLoader.exists(STAGED_ADDON + "native_helpers.gd")
		var folder: String = STAGED_ADDON if is_staged else get_script().resource_path.get_base_dir() + "/"
		var run: Variant = load(folder + "runtime/run.gd")
		run.folder = folder
		run.worker = _worker
		run.options = _options.merged(
			{"needs_window": "%s needs a window, but this test is headless: " + WINDOW_MARKS[_options["provider"]]}
		)
		_helpers = load(folder + "native_helpers.gd").new()
	return _helpers
