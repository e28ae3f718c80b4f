extends RefCounted
## The stubs and recorded calls of one double, which keeps this in its metadata.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Matcher := preload("matcher.gd")
const Nested := preload("nested.gd")
const GdtSource := preload("double_source.gd")
const RUN_REAL_CODE: Array = []
const CALLBACKS: Array[String] = [
	"_enter_tree",
	"_exit_tree",
	"_ready",
	"_process",
	"_physics_process",
	"_input",
	"_shortcut_input",
	"_unhandled_input",
	"_unhandled_key_input",
]

## `[method, [arguments]]` for each call.
var calls: Array = []
## For each method that a call has reached, the positions of the omitted arguments that were recorded as null.
var reached: Dictionary[String, Dictionary] = {}
var source: GdtSource
## The arguments for the real `_init`, or null to leave it out.
var init_arguments: Variant = null
var is_recording := false
var _is_partial: bool
var _copied_parts := []
var _stubs: Array[Dictionary] = []


func _init(doubled: GdtSource, is_partial: bool) -> void:
	source = doubled
	_is_partial = is_partial


## `answer` takes the arguments and returns what `reply` does. `arguments` is null for a stub of every call.
func add_stub(method: String, arguments: Variant, answer: Callable) -> void:
	var stub := {"method": method, "answer": answer, "rank": 1, "arguments": null}
	if arguments != null:
		stub["arguments"] = with_defaults(method, arguments)
		stub["rank"] = 2 if arguments.any(Matcher.is_matcher) else 0
	# Exact stubs come first, then plain ones, each newest first; then those with matchers, oldest first.
	var place := _stubs.find_custom(func(other: Dictionary) -> bool: return other["rank"] >= stub["rank"])
	_stubs.insert(_stubs.size() if place < 0 or stub["rank"] == 2 else place, stub)


## The value for the double to return, in an array, or `RUN_REAL_CODE`.
func reply(method: String, given: Array) -> Array:
	if not GdtSource.accepts_count(source.methods[method], given.size()):
		Run.fail("%s was called with the wrong number of arguments, %d" % [method, given.size()])
		return [null]
	var arguments := with_defaults(method, given)
	if is_recording:
		_record(method, arguments)
		var unknown: Dictionary = reached.get_or_add(method, {})
		for position: int in source.methods[method]["unknown_defaults"]:
			if position >= given.size():
				unknown[position] = true
	for stub in _stubs:
		if stub["method"] == method and (stub["arguments"] == null or _fits(stub["arguments"], arguments)):
			return stub["answer"].call(arguments)
	return RUN_REAL_CODE if _is_partial else [null]


func with_defaults(method: String, given: Array) -> Array:
	var defaults: Array = source.methods[method]["defaults"].duplicate(true)
	var omitted: int = source.methods[method]["args"].size() - given.size()
	return [] + given + (defaults.slice(-omitted) if omitted > 0 and omitted <= defaults.size() else [])


## Why the record may lack calls of `method`, or of any method if that is empty. Empty if it is whole.
func blind_spot(method := "") -> String:
	return "a double does not record the engine's callback " + method if _skips(method) else source.blind_spot(method)


func reset() -> void:
	calls.clear()
	Nested.release(_copied_parts)
	for unknown: Dictionary in reached.values():
		unknown.clear()
	_stubs.clear()


func _skips(method: String) -> bool:
	return method in CALLBACKS


func _record(method: String, arguments: Array) -> void:
	if not _skips(method):
		calls.append([method, Nested.copy(arguments, _copied_parts)])


func _fits(stubbed: Array, given: Array) -> bool:
	return Matcher.all_match(stubbed, given)
