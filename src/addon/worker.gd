@tool
extends Node
## Runs the tool's commands inside the engine, for every language. See docs/protocol.md.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")
@warning_ignore_start("untyped_declaration", "redundant_await", "unsafe_property_access")

## A test or hook has muted errors, or unmuted them. Loggers hear them either way: see step_muting.gd.
signal muting_changed(is_muted: bool)

# Prefixed, because a project's class_name of the same spelling would win where these are used as types.
const GdtObjectCount = preload("object_count.gd")
const GdtChannel = preload("channel.gd")
const GdtErrorLog = preload("error_log.gd")
const GdtFrames = preload("frames.gd")
const GdtMuting = preload("muting.gd")
const GdtRestorer = preload("restorer.gd")
const GdtSupportLibrary = preload("support_library.gd")

## How long a custom adapter may take to start the run.
const PROVIDER_WAIT_MSEC: int = 10000
## How long threads that outlive the tests get to end: before the autoloads exit, which may stop them, and in all.
const THREAD_GRACE_MSEC: int = 250
const THREAD_WAIT_SEC: int = 5
## A scene that arrives after its test may ask for another one, and so on.
const MOST_SETTLING_FRAMES: int = 8

var _channel: GdtChannel = GdtChannel.new()
var _options: Dictionary = JSON.parse_string(options_json())
var _library: GdtSupportLibrary = GdtSupportLibrary.new()
var _log: GdtErrorLog = GdtErrorLog.new(report)
var _object_count: GdtObjectCount
var _restorer: GdtRestorer
var _suite: String
## Another framework runs the current test.
var _is_hosted: bool = false
var _frames: GdtFrames
var _provider: RefCounted
var _preloading: RefCounted
var _reuse_check: RefCounted
var _observers: Array[RefCounted] = []
## The observer of window.gd. Null in a headless engine.
var _window: RefCounted
var _needs_decision: bool = false
var _failed_off_thread: bool = false
var _outlives_tree: bool = false
var _thread_deadline: int
## Whether a thread was at work as the exit began. Looking takes time, so if none was, the next look is the last one.
var _had_busy_thread: bool = false
## The frame in which the last provisional result was sent.
var _provisional_frame: int = -1


func _init() -> void:
	GdtMuting.intercept(GdtMuting, self)
	OS.add_logger(_log)
	_library.load_library(_channel.setup["support_library"])


func _ready() -> void:
	_frames = GdtFrames.new(get_tree())
	_frames.ticked.connect(_confirm_results)
	await _boot()
	await _serve()


func _exit_tree() -> void:
	_channel.send('{"event":"quitting"}')
	if not _outlives_tree:
		GdtMuting.stop_intercepting()
		OS.remove_logger(_log)


func report(fact: Dictionary) -> void:
	var kind: String = fact["fact"]
	if kind == "failure" or kind == "muted" or kind == "cases" or (kind == "error" and not fact["warning"]):
		_needs_decision = true
		if _window:
			_window.keep_frame.call_deferred()
		if fact.get("off_thread", false) or OS.get_thread_caller_id() != OS.get_main_thread_id():
			_failed_off_thread = true
	_channel.send(JSON.stringify(fact))


func report_json(fact: String) -> void:
	report(JSON.parse_string(fact))


func options_json() -> String:
	return _channel.setup["options_json"]


func errors() -> Array[Dictionary]:
	return _log.errors


func error_count() -> int:
	return _log.errors.size()


## `listener` gets each new entry of `errors()`, on the thread that raised it.
func add_error_listener(listener: Callable) -> void:
	_log.add_listener(listener)


func remove_error_listener(listener: Callable) -> void:
	_log.remove_listener(listener)


func expect_error(index: int) -> void:
	report({"fact": "expected", "index": index})


func claim_errors(since: int, text: String) -> int:
	var claimed: int = 0
	for error: Dictionary in _log.errors.slice(since):
		if text.is_empty() or text in error["message"] or text in error["condition"]:
			expect_error(error["index"])
			claimed += 1
	return claimed


## What exists by now was set up for several tests. It stays after this one, and is not its leak.
func keep_set_up() -> void:
	_restorer.begin()
	_object_count.begin()


## `node`, a child of the root, stays after this test.
func keep_node(node: Node) -> void:
	_restorer.keep(node)


## Another framework runs this test. It cleans up by its own rules, and its records of each test are no leaks.
func leave_to_framework() -> void:
	_is_hosted = true


## Call when a test or hook has returned. A script error may be what ended it, and no logger would have heard that.
func fail_if_muted() -> void:
	if not Engine.print_error_messages:
		GdtMuting.unmute()
		report({"fact": "muted"})


## Moves on to the next frame, without the sleep that paces a headless engine.
func skip_frame() -> void:
	await _frames.skip(1)


func has_busy_thread() -> bool:
	return _had_busy_thread and _library.has_busy_thread(false)


func _boot() -> void:
	# A whole frame, so that what the autoloads deferred has run, and a quit() of theirs has taken effect.
	await _frames.skip(1)
	GdtMuting.stop_intercepting()
	var extensions: PackedStringArray = GDExtensionManager.get_loaded_extensions()
	var listing: Variant = null
	if _channel.setup["extensions"].all(func(path: String) -> bool: return path in extensions):
		listing = await _attach_provider(_options)
	_library.count_boot_once()
	_library.note_background_threads()
	_channel.ring({"event": "hello", "extensions": extensions, "listing": listing})


## The provider's tests as JSON. Null if there is no provider, which is also what a script error in here gives.
func _attach_provider(options: Dictionary) -> Variant:
	var provider_name: String = options["provider"]
	if provider_name.ends_with(".gd"):
		_provider = load(provider_name).new()
	else:
		var native: RefCounted = _load_own("native_provider.gd").new(_frames)
		var deadline: int = Time.get_ticks_msec() + PROVIDER_WAIT_MSEC
		while not native.find(provider_name):
			if Time.get_ticks_msec() > deadline:
				return null
			await _frames.skip(1)
		_provider = native
	_object_count = GdtObjectCount.new(_library, _channel.setup["rid_makers"])
	_restorer = GdtRestorer.new(get_tree(), options["main_scene"], provider_name.ends_with(".gd"))
	_provider.attach(self, options)
	if OS.has_environment("GDEXTEST_DEBUG_SERVER"):
		_load_own("debug_server.gd").join(OS.get_environment("GDEXTEST_DEBUG_SERVER"), report)
	if DisplayServer.get_name() != "headless":
		_window = _load_own("window.gd").new(report, options)
		_observers.append(_window)
	if options.get("mutes_errors", false):
		_observers.append(_load_own("step_muting.gd").new(_set_muted))
	for observer: Dictionary in _channel.setup["observers"]:
		_observers.append(load(observer["script"]).new(observer["argument"]))
	_after_step()
	return _provider.list() if _provider.has_method("list") else "[]"


func _serve() -> void:
	while true:
		var command: Dictionary = _channel.receive()
		match command["op"]:
			"pause":
				_channel.close()
				_library.serve(_preloading.random_scripts if _preloading else [])
				_channel.open()
			"find_loaded":
				var paths: Array = command["paths"]
				var is_loaded: Callable = func(at: int) -> bool: return ResourceLoader.has_cached(paths[at])
				_channel.ring({"event": "found", "indexes": range(paths.size()).filter(is_loaded)})
			"preload":
				_preload(command["paths"], command["parsed"])
			"remember", "compare":
				if _reuse_check == null:
					_reuse_check = _load_own("reuse/check.gd").new(self)
				await _frames.drain()
				_channel.ring(_reuse_check.call(command["op"]))
			"open":
				_suite = command["suite"]
				_before_step("open", _suite)
				var keys: Variant = await _provider.open(command["suite"], int(command["total"]))
				_after_step()
				fail_if_muted()
				await _frames.skip(1)
				_channel.ring({"event": "opened", "keys": keys})
			"run":
				await _run(command["tests"], command["a_frame_apart"])
				_channel.ring({"event": "idle"})
			"close":
				await _frames.skip(1)
				_before_step("close", "")
				await _provider.close()
				_after_step()
				fail_if_muted()
				await _frames.skip(1)
				_channel.ring({"event": "closed"})
			"exit":
				await _exit(command["is_thorough"])
				return


func _preload(paths: Array, parsed: Array) -> void:
	_log.clear()
	if _preloading == null:
		_preloading = _load_own("preloading.gd").new()
	var broken: Array = _preloading.load_all(paths, parsed, self)
	_library.listen()
	_channel.ring({"event": "preloaded", "broken": broken})


func _run(tests: Array, a_frame_apart: bool) -> void:
	# A coroutine keeps its first suspension alive, which would make the first test's count of objects differ.
	await _frames.drain()
	for test: Dictionary in tests:
		if test["async"] or a_frame_apart:
			# The second frame has a delta near zero, so the test's first timer gets its full time.
			await _frames.skip(2)
			if _window:
				await _window.wait_for_rhythm(_frames)
		await _frames.drain()
		_before_step("test", test["key"])
		_is_hosted = false
		keep_set_up()
		_channel.send('{"event":"started"}')
		var started: int = Time.get_ticks_usec()
		var is_running: bool = _provider.start(test["key"])
		var suspended: int = Time.get_ticks_usec()
		while is_running and Time.get_ticks_usec() - started < test["timeout_ms"] * 1000:
			is_running = _provider.poll(await _frames.ticked)
			_restorer.note_frame()
		var ended: int = Time.get_ticks_usec()
		if is_running:
			if _window:
				_window.keep_frame()
			_provider.cancel()
		_after_step()
		await _frames.drain()
		fail_if_muted()
		if not is_running:
			await _tidy_up()
		var needs_new_engine: bool = not _is_hosted and _restorer.needs_new_engine()
		_provisional_frame = Engine.get_process_frames()
		var finished: Dictionary = {
			"event": "finished",
			"us": ended - started,
			"waited_us": ended - suspended,
			"cancelled": is_running,
			"needs_decision": _needs_decision,
			"failed_off_thread": _failed_off_thread,
			"needs_new_engine": needs_new_engine,
		}
		_channel.ring(finished)
		if _needs_decision or is_running or needs_new_engine:
			return


## Undoes what the test changed, and reports what it lost.
func _tidy_up() -> void:
	var has_freed: bool = _restore()
	_object_count.end()
	if not (has_freed or _restorer.had_input or _object_count.has_changed() or Engine.is_in_physics_frame()):
		return
	# Queued frees happen when the frame ends. A new scene may take one frame more, and is an orphan till then.
	for frame: int in MOST_SETTLING_FRAMES:
		await _frames.skip(1)
		await _frames.drain()
		if not _restore() and (frame > 0 or not _object_count.has_orphans()):
			break
	if _restorer.had_input and not _is_hosted:
		await _frames.pass_physics_step()
	var leaks: Array = _object_count.leaks(_suite, [] if _is_hosted else _restorer.strays(), _is_hosted)
	if leaks:
		report({"fact": "leaks", "leaks": leaks})


func _restore() -> bool:
	return not _is_hosted and _restorer.restore()


func _before_step(step: String, subject: String) -> void:
	_library.watch_exit()
	GdtMuting.unmute()
	_log.clear()
	_needs_decision = false
	_failed_off_thread = false
	for observer: RefCounted in _observers:
		observer.before(step, subject)


func _after_step() -> void:
	if _needs_decision and _log.errors:
		_load_own("load_errors.gd").explain(_log)
	for observer: RefCounted in _observers:
		observer.after()


func _set_muted(is_muted: bool) -> void:
	_log.is_muted = is_muted
	muting_changed.emit(is_muted)


## Loads a script of this folder that few engines need, so that the others do not compile it.
func _load_own(file: String) -> GDScript:
	return load((GdtFrames as Script).resource_path.get_base_dir().path_join(file))


func _confirm_results(_tick: String) -> void:
	if _provisional_frame >= 0 and Engine.get_process_frames() > _provisional_frame:
		_provisional_frame = -1
		_channel.send('{"event":"frame"}')


func _exit(is_thorough: bool) -> void:
	GdtMuting.intercept(GdtMuting, self)
	_thread_deadline = Time.get_ticks_msec() + THREAD_WAIT_SEC * 1000
	await _frames.drain()
	_had_busy_thread = _library.has_busy_thread(true)
	if _had_busy_thread:
		await _wait_for_threads(Time.get_ticks_msec() + THREAD_GRACE_MSEC, true)
		var has_autoloads: bool = get_tree().root.get_child_count() > 0
		if not has_autoloads:
			await _wait_for_threads(_thread_deadline, false)
	_library.count_shutdown_once()
	var ends_early: bool = _library.end_early(is_thorough)
	_provider.finish()
	OS.low_processor_usage_mode_sleep_usec = 0
	var tree: SceneTree = get_tree()
	tree.quit()
	if tree.has_signal(&"emptied"):
		# Autoloads stop their threads as they exit, and may raise errors, so the worker must be the last to go.
		_outlives_tree = true
		tree.connect(&"emptied", _stop_listening)
		if ends_early and not is_thorough and _has_nothing_to_unload():
			tree.connect(&"emptied", _library.unload_extensions)
		get_parent().remove_child(self)
	else:
		_stop_listening()
		if ends_early:
			_leave_editor_early()


## Unloading the scripts takes as long as a small suite. The one extension that is always there is the support library.
func _has_nothing_to_unload() -> bool:
	var ends_with_tree: bool = "destructors" in _options and not _options["destructors"].any(ResourceLoader.has_cached)
	return ends_with_tree and not _had_busy_thread and GDExtensionManager.get_loaded_extensions().size() == 1


## Freeing the editor's own nodes takes a second, and only those beside the worker are the project's.
func _leave_editor_early() -> void:
	for sibling: Node in get_parent().get_children():
		if sibling != self:
			sibling.free()
	_library.unload_extensions()


## Deferred calls run meanwhile, and a thread may be waiting for one, as in `load`.
func _wait_for_threads(deadline: int, counts_waits_that_may_end: bool) -> void:
	# A thread that has just begun such a wait looks idle, so it takes two quiet looks to be sure.
	var looks_needed: int = 2
	while looks_needed > 0 and Time.get_ticks_msec() < deadline:
		await _frames.drain()
		looks_needed -= 1
		if _library.has_busy_thread(counts_waits_that_may_end):
			looks_needed = 2
			OS.delay_usec(250)


func _stop_listening() -> void:
	while _library.has_busy_thread(false):
		if Time.get_ticks_msec() > _thread_deadline:
			_channel.ring({"event": "still_busy", "seconds": THREAD_WAIT_SEC})
			break
		OS.delay_usec(250)
	GdtMuting.stop_intercepting()
	_provider.detach()
	_provider = null
	_observers.clear()
	if _outlives_tree:
		OS.remove_logger(_log)
