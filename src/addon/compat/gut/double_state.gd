extends "../../runtime/double_state.gd"
## Answers the calls of one double by the rules of GUT. The stubs of `GdTest` work on it too, and rank lower.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtStub := preload("stub.gd")

var _double_id: int
var _applied_setups := []


## The stubs of this test, oldest first.
static func stubs() -> Array:
	return Run.state.get_or_add("gut_stubs", [])


## Each is a class, and a function to call with a double of it before that answers.
static func class_setups() -> Array:
	return Run.state.get_or_add("gut_setups", [])


func of(double: Object) -> RefCounted:
	_double_id = double.get_instance_id()
	is_recording = true
	return self


## Completes the arguments of the constructor, and says whether the real one can run.
func begin(given: Array) -> bool:
	var constructor := source.constructor if source.constructor else {"args": [], "default_args": [], "flags": 0}
	_complete("_init", constructor, given)
	return GdtSource.accepts_count(constructor, given.size()) or Run.fail("_init was given too many arguments")


## Gives a function for the double to call and wait for, in an array, or `RUN_REAL_CODE`.
func reply(method: String, given: Array) -> Array:
	if source.is_runners_call(method):
		return RUN_REAL_CODE
	_apply_class_setups()
	_complete(method, source.methods[method], given)
	var plain := super(method, given)
	var candidates := _stubs_of(method).filter(func(stub: GdtStub) -> bool: return stub.answers_calls())
	var exact := candidates.filter(_is_for.bind(method, given))
	var general := candidates.filter(func(stub: GdtStub) -> bool: return stub.arguments == null)
	if exact or general:
		var chosen: GdtStub = (general + exact).back()
		return RUN_REAL_CODE if chosen.calls_real else [chosen.answer.bind(given)]
	return [plain.front] if plain else RUN_REAL_CODE


func _skips(_method: String) -> bool:
	return false


## The arguments are not copied, and the calls last for one test.
func _record(method: String, arguments: Array) -> void:
	if calls.is_empty():
		Run.state.get_or_add("gut_calls", []).append(calls)
		Run.on_end(calls.clear)
	calls.append([method, arguments])


func _apply_class_setups() -> void:
	var double := instance_from_id(_double_id)
	for setup: Array in class_setups():
		if setup not in _applied_setups and is_instance_of(double, setup[0]):
			_applied_setups.append(setup)
			setup[1].call(double)


## Any argument may be left out. It is then that of `param_defaults`, or a constant default, or null.
func _complete(method: String, description: Dictionary, given: Array) -> void:
	var defaults := []
	defaults.resize(description["args"].size() - description["default_args"].size())
	defaults.append_array(description["default_args"])
	for stub: GdtStub in _stubs_of(method):
		defaults = stub.defaults if stub.defaults else defaults
	for index in range(given.size(), description["args"].size()):
		given.append(defaults[index] if index < defaults.size() else null)


func _is_for(stub: GdtStub, method: String, given: Array) -> bool:
	if stub.arguments == null:
		return false
	var wanted: Array = stub.arguments.duplicate()
	_complete(method, source.methods[method], wanted)
	# With too few arguments, GUT's stub answers every call.
	var count: int = stub.arguments.size()
	if count < wanted.size() and (count == 0 or not Nested.equal(wanted, given)):
		Run.fail("when_passed needs every argument of %s, or GUT would take the stub for the wrong calls" % method)
	return Nested.equal(wanted, given)


## The last one wins: the newest of those whose target is closest.
func _stubs_of(method: String) -> Array:
	var by_closeness := {}
	for stub: GdtStub in stubs():
		if stub.method == method:
			by_closeness.get_or_add(stub.closeness_to(instance_from_id(_double_id)), []).append(stub)
	by_closeness.erase(-1)
	by_closeness.sort()
	return by_closeness.values().reduce(func(all: Array, more: Array) -> Array: return all + more, [])
