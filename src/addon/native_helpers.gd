@tool
extends RefCounted
## Lets a C++ or Rust test call the functions of [GdTest], and those of the objects that they return.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("runtime/run.gd")
const GdtFunctions := preload("gd_test.gd")
const NO_SNAPSHOTS := "`assert_snapshot` stores its file beside a GDScript suite, so only those can call it"

var _functions := GdtFunctions.new()
var _is_in_use := false
## How many of the pending clean-ups belong to the suite.
var _suite_mark := 0


## One call of a helper. The test asks it whether it has ended.
class GdtCall:
	## Why the call was impossible. The test ends with this message.
	var problem := ""
	var value: Variant
	var _place: Dictionary
	var _has_ended := false

	func _init(file: String, line: int) -> void:
		_place = {"source": file, "line": line}

	## The test may have made other calls meanwhile, so this one takes the blame again for what fails from here.
	func has_ended() -> bool:
		Run.native_caller = _place
		return _has_ended

	func begin(function: Callable, arguments: Array, may_wait: bool) -> void:
		Run.native_caller = _place
		var returned := Run.attempt(function, arguments)
		if returned.is_empty():
			var misfit := "`%s` cannot be called with the arguments %s: check their number and types"
			problem = misfit % [function.get_method(), Run.module(&"describe").code(arguments)]
			return
		var result: Variant = returned[0]
		if Run.class_of(result) == "GDScriptFunctionState":
			result = Signal(result, &"completed")
		if result is not Signal:
			_end(result)
		elif may_wait:
			result.connect(_end, CONNECT_ONE_SHOT)
		else:
			problem = "`%s` waits, so the test must await it: use `await_call`" % function.get_method()

	func _end(result: Variant = null) -> void:
		value = result
		_has_ended = true


## `target` is an object that a helper returned, or null for [GdTest] itself.
func invoke(target: Variant, method: String, arguments: Array, may_wait: bool, file: String, line: int) -> GdtCall:
	if not _is_in_use:
		_is_in_use = true
		Run.begin_step()
	var made := GdtCall.new(file, line)
	if typeof(target) == TYPE_NIL:
		target = _functions
	# A runner without a scene would hand native code a null pointer.
	var names_scene: bool = method == "scene_runner" and arguments.size() == 1 and arguments[0] is String
	if names_scene and not ResourceLoader.exists(arguments[0], "PackedScene"):
		made.problem = "there is no scene at %s" % arguments[0]
	elif not is_instance_valid(target):
		made.problem = "`%s` was called on something that is no living object" % method
	elif not target.has_method(method):
		made.problem = "there is no helper called `%s`" % method
	elif method == "assert_snapshot":
		made.problem = NO_SNAPSHOTS
	else:
		made.begin(Callable(target, method), arguments, may_wait)
	return made


## Ends the waits that are due, so that the test resumes in the same frame as a GDScript test would.
func settle(tick: String) -> void:
	Run.settle_waits(tick)


## Ends a test or a hook. What the hook that opens a suite has set up lasts until that suite ends.
func end_step(opens_suite: bool) -> void:
	if not _is_in_use:
		return
	_is_in_use = false
	# C++ and Rust themselves report a wait that the test forgot.
	Run.waits.clear()
	if opens_suite:
		_suite_mark = Run.cleanup_mark()
	Run.clean_up_to(_suite_mark)
	Run.end_step()


func end_suite() -> void:
	_suite_mark = 0
	Run.clean_up_to(0)


func detach() -> void:
	Run.run_exit_hooks()
	Run.worker = null
