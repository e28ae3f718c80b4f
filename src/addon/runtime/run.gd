extends RefCounted
## What the running test has recorded. Every assertion ends here; outside a run nothing is recorded.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded")

const ADDON: String = "res://addons/gdextest/"

static var worker: Node
static var options: Dictionary = {}
## Where the addon is. The project that hosts C++ tests has no copy of it.
static var folder: String = ADDON
## The `source` and `line` of the C++ or Rust code that called a helper. No GDScript stack shows those.
static var native_caller: Dictionary = {}
static var suite: String = ""
static var test: String = ""
static var assertions: int = 0
static var failures: PackedStringArray = []
static var skipped: Dictionary = {}
static var is_in_body: bool = false
## Set from a test body's own skip to its end. The skip cannot stop it, so what it checks from there means nothing.
static var is_void: bool = false
## While this is an array, failures go into it and not to the worker.
static var intercepted: Variant = null
## What helpers keep for the length of one test.
static var state: Dictionary = {}
static var orphans_at_start: int = 0
static var heap_at_start: int = 0
## The waits that have not ended.
static var waits: Array[RefCounted] = []
## What to do before the engine ends.
static var exit_hooks: Array[Callable] = []
static var _cleanups: Array[Callable] = []
static var _modules: Dictionary = {}


## Call as a test or hook begins.
static func begin_step() -> void:
	assertions = 0
	failures.clear()
	skipped = {}
	heap_at_start = OS.get_static_memory_usage()
	orphans_at_start = orphan_count()


## Call after a test's clean-ups. Tells the worker whether it skipped, and how many checks it made.
static func end_step() -> void:
	state.clear()
	if skipped:
		worker.report(skipped)
	if assertions:
		worker.report({"fact": "assertions", "count": assertions})


## Ends the waits that are due in this frame. `tick` is `process` or `physics`.
static func settle_waits(tick: String) -> void:
	if waits and tick == "process":
		module(&"clock").settle(false)


static func run_exit_hooks() -> void:
	while exit_hooks:
		exit_hooks.pop_back().call()


## Counts one check. `template` has a `%s` for each of `values`, which are printed as code only on failure.
static func check(holds: bool, msg: String, template: String, values: Array = []) -> bool:
	if holds:
		assertions += 1
		return true
	return fail(msg if msg else module(&"describe").fill(template, values))


## `details` adds fields to the fact. Waits pass the `stack` of their call, which is gone when they end.
static func fail(message: String, details: Dictionary = {}, stack: Array = []) -> bool:
	assertions += 1
	if is_void:
		return false
	var fact: Dictionary = module(&"describe").failure(message, stack if stack else get_stack())
	fact.merge(details, true)
	if intercepted != null:
		intercepted.append(fact)
	elif worker:
		failures.append(fact["message"])
		worker.report(fact)
	elif options:
		# The worker is gone, and the tool now reads errors from the output.
		push_error(fact["message"])
	return false


static func note(message: String) -> void:
	if worker:
		worker.report({"fact": "note", "message": message})


static func skip(reason: String, pending: bool) -> void:
	is_void = is_in_body
	if worker and not (pending and skipped):
		skipped = {"fact": "skip", "reason": reason, "pending": pending}


## Runs `checks` and returns the failures that it recorded, which do not count against the test.
static func intercept(checks: Callable) -> Array:
	var outer: Variant = intercepted
	var caught: Array = []
	intercepted = caught
	var returned: Array = attempt(checks, [])
	intercepted = outer
	# What was caught came before any skip, so the report of it must count.
	is_void = is_void and caught.is_empty()
	result_of(returned, checks, [])
	return caught


## A wait that outlives the function that began it would check nothing.
static func end_waits(function: String) -> void:
	while waits:
		waits.front().abandon(function)


## Calls `cleanup` when the test ends, or when the suite ends if `before_all` is running.
static func on_end(cleanup: Callable) -> void:
	if worker:
		_cleanups.append(cleanup)


static func cleanup_mark() -> int:
	return _cleanups.size()


static func clean_up_to(mark: int) -> void:
	while _cleanups.size() > mark:
		_cleanups.pop_back().call()


static func own(object: Variant) -> Variant:
	on_end(release.bind([object]))
	return object


## The object comes in an array, because a freed one cannot be passed as an argument.
static func release(held: Array) -> void:
	if is_instance_valid(held[0]) and held[0] is not RefCounted:
		held[0].free()


## Empty for anything but a live object. An engine class held as a value answers only a typed call.
static func class_of(value: Variant) -> String:
	var object: Object = value if is_instance_valid(value) else null
	return object.get_class() if object else ""


static func tree() -> SceneTree:
	return Engine.get_main_loop()


static func orphan_count() -> int:
	return int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))


## A script of this folder, compiled on first use so that a plain suite does not pay for it.
static func module(name: StringName) -> Variant:
	if not _modules.has(name):
		_modules[name] = load("%sruntime/%s.gd" % [folder, name])
	return _modules[name]


## Calls a user's function, and fails at `stack`, or else here, if it does not fit the arguments or awaits.
static func call_now(function: Callable, arguments: Array = [], stack: Array = []) -> Variant:
	return result_of(attempt(function, arguments), function, arguments, stack)


## The result in an array, which is empty if the call was impossible. `callv` would hide that, and `map` tells.
static func attempt(function: Callable, arguments: Array) -> Array:
	var returned: Array = [null].map(function.bindv(arguments).unbind(1))
	if returned.is_empty() and worker:
		module(&"errors").claim_last("'map'")
	return returned


static func result_of(returned: Array, function: Callable, arguments: Array, stack: Array = []) -> Variant:
	if returned.is_empty():
		fail(module(&"describe").misfit(function, arguments), {}, stack)
		return null
	return false if refuse_coroutine(returned[0]) else returned[0]


## Fails if `result` comes from a function that is still waiting, because what it checked later would be lost.
static func refuse_coroutine(result: Variant) -> bool:
	if class_of(result) == "GDScriptFunctionState":
		return not fail("the function given here must not await, because nothing waits for it")
	return false
