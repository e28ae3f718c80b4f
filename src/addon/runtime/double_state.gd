extends RefCounted
## The stubs and recorded calls of one double, which keeps this in its metadata.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Matcher := preload("matcher.gd")
const GdtSource := preload("double_source.gd")
const RUN_REAL_CODE: Array = []

## `[method, [arguments]]` for each call.
var calls: Array = []
var methods: Dictionary
## The arguments for the real `_init`, or null to leave it out.
var init_arguments: Variant = null
var is_recording := false
var misses_calls: bool
var _is_partial: bool
var _stubs: Array[Dictionary] = []


func _init(source: GdtSource, is_partial: bool) -> void:
	methods = source.methods
	misses_calls = source.is_native
	_is_partial = is_partial


static func accepts_count(method: Dictionary, count: int) -> bool:
	var most: int = (
		method["args"].size() + (GdtSource.MAX_REST_ARGUMENTS if method["flags"] & METHOD_FLAG_VARARG else 0)
	)
	return count <= most and count >= method["args"].size() - method["default_args"].size()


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
	if not accepts_count(methods[method], given.size()):
		Run.fail("%s was called with the wrong number of arguments, %d" % [method, given.size()])
		return [null]
	var arguments := with_defaults(method, given)
	if is_recording and method not in GdtSource.CALLBACKS:
		calls.append([method, arguments.duplicate(true)])
	for stub in _stubs:
		if stub["method"] == method and (stub["arguments"] == null or Matcher.all_match(stub["arguments"], arguments)):
			return stub["answer"].call(arguments)
	return RUN_REAL_CODE if _is_partial else [null]


func with_defaults(method: String, given: Array) -> Array:
	var defaults: Array = methods[method]["default_args"]
	var omitted: int = methods[method]["args"].size() - given.size()
	return [] + given + (defaults.slice(-omitted) if omitted > 0 and omitted <= defaults.size() else [])


func reset() -> void:
	calls.clear()
	_stubs.clear()
