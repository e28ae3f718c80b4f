extends RefCounted
## Stubs the methods of doubles, and checks their calls.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Compare := preload("compare.gd")
const Matcher := preload("matcher.gd")
const Maker := preload("double_maker.gd")
const GdtSource := preload("double_source.gd")
const GdtState := preload("double_state.gd")
const MISSES_CALLS := (
	"%s, so it cannot count them: "
	+ "check for a call with assert_called or assert_called_with, or wrap the class in a script and double that"
)
const MISSED_STUB := (
	"no call reached the stub of %s, and the typed call in %s would run the real method: "
	+ "wrap the class in a script and double that, or remove the stub"
)
const UNKNOWN_DEFAULT := (
	"a call of %s left out argument %d, whose default only the real method can work out: "
	+ "leave it out here too, or pass Gdt.any()"
)


static func stub_value(double: Variant, method: String, arguments: Variant, value: Variant) -> void:
	var state := state_with(double, method)
	if state == null:
		return
	var returns: String = state.source.methods[method]["returns"]
	var type: int = state.source.methods[method]["return"]["type"]
	if returns == "void":
		Run.note("the stub of %s has no effect, because the method returns nothing: see stub_to_do_nothing" % method)
	elif returns and not _converts(value, type):
		Run.check(false, "", "%s returns %s, so it cannot be stubbed with %%s" % [method, returns], [value])
	else:
		state.add_stub(method, arguments, func(_given: Array) -> Array: return [value])
		expect_reached(state, method)


static func stub_call(double: Variant, method: String, arguments: Variant, function: Callable) -> void:
	var state := state_with(double, method)
	if state:
		var stack := get_stack()
		state.add_stub(method, arguments, func(given: Array) -> Array: return [Run.call_now(function, given, stack)])
		expect_reached(state, method)


## Fails the test at its end if a typed call may have run the real method in place of the stub. A hook's stubs are not
## checked, since only some tests need them.
static func expect_reached(state: GdtState, method: String) -> void:
	if not Run.is_in_body or not state.source.methods[method]["misses_calls"]:
		return
	var stack := get_stack()
	var check := func() -> void:
		if not state.reached.has(method) and not Run.skipped:
			var place: String = Run.module(&"typed_calls").find(state.source.doubled, [method])
			if place:
				Run.fail(MISSED_STUB % [method, place], {}, stack)
	Run.on_end(check)


static func stub_real(double: Variant, method: String, arguments: Variant) -> void:
	var state := state_with(double, method)
	if state:
		state.add_stub(method, arguments, func(_given: Array) -> Array: return GdtState.RUN_REAL_CODE)


static func reset(double: Variant) -> void:
	var state := state_of(double)
	if state:
		state.reset()


static func call_log(double: Variant) -> Array:
	var state := state_of(double)
	return state.calls.duplicate() if state and sees_every_call(state, "") else []


static func calls_of(double: Variant, method: String) -> Array:
	var state := state_with(double, method)
	return seen_calls(state, method) if state and sees_every_call(state, method) else []


## Counts the calls that match `arguments`, or all of them if that is null.
static func check_count(
	double: Variant, method: String, arguments: Variant, operator: String, count: int, msg: String
) -> bool:
	return check_matching(double, method, arguments, Matcher.all_match, operator, count, msg)


## Like `check_count`, but `matches` says whether the wanted arguments match those of a call.
static func check_matching(
	double: Variant, method: String, arguments: Variant, matches: Callable, operator: String, count: int, msg: String
) -> bool:
	var state := state_with(double, method)
	if state == null or (operator == "==" and not sees_every_call(state, method)):
		return false
	var calls := seen_calls(state, method)
	var found := calls.size()
	var template := "expected %s%d call(s) of %s" % ["at least " if operator == ">=" else "", count, method]
	var values := [calls]
	var differences := ""
	if arguments != null:
		if not _knows_arguments(state, method, arguments, operator == "=="):
			return false
		var wanted := state.with_defaults(method, arguments)
		found = calls.filter(func(given: Array) -> bool: return matches.call(wanted, given)).size()
		template += " with %s"
		values.push_front(arguments)
		if found == 0 and count > 0:
			differences = Matcher.hidden_differences(wanted, calls)
	return Run.check(Compare.holds(found, operator, count), msg, template + "; its calls were %s" + differences, values)


static func check_order(double: Variant, methods: Array, msg: String) -> bool:
	var state := state_of(double)
	if state == null:
		return false
	var called := state.calls.map(func(entry: Array) -> String: return entry[0])
	var next := 0
	for method: String in called:
		if next < methods.size() and method == methods[next]:
			next += 1
	return Run.check(next == methods.size(), msg, "expected calls in the order %s, got %s", [methods, called])


static func check_untouched(double: Variant, msg: String) -> bool:
	var state := state_of(double)
	if state == null or not sees_every_call(state, ""):
		return false
	return Run.check(state.calls.is_empty(), msg, "expected no calls, got %s", [state.calls])


## The arguments of each call of `method` that reached the double.
static func seen_calls(state: GdtState, method: String) -> Array:
	var entries := state.calls.filter(func(entry: Array) -> bool: return entry[0] == method)
	return entries.map(func(entry: Array) -> Array: return entry[1])


## Fails the test if the double may have missed calls, because a count that is too low could match.
static func sees_every_call(state: GdtState, method: String) -> bool:
	var blind_spot := state.blind_spot(method)
	return blind_spot.is_empty() or Run.fail(MISSES_CALLS % blind_spot)


## Fails the test, and is null, if `double` is none.
static func state_of(double: Variant) -> GdtState:
	# Typed, so that a double of these methods is not asked.
	var object: Object = double if is_instance_valid(double) else null
	if object and object.has_meta(GdtSource.META):
		return object.get_meta(GdtSource.META)
	return Maker.refuse("%s is not a double: make it with mock, partial_mock or spy", double)


## Also fails for a method that is not doubled, where a count of no calls would prove nothing.
static func state_with(double: Variant, method: String) -> GdtState:
	var state := state_of(double)
	if state and not state.source.methods.has(method):
		return Maker.refuse("%s is not doubled: it is unknown, static, private or inherited from the engine", method)
	return state


## Fails the test if the verdict could rest on the null that stands for a default which the double does not know.
static func _knows_arguments(state: GdtState, method: String, arguments: Array, is_exact: bool) -> bool:
	for position: int in state.reached.get(method, {}):
		if position < arguments.size() and not Matcher.is_anything(arguments[position]):
			if is_exact or Compare.is_null(arguments[position]) or Matcher.is_matcher(arguments[position]):
				return Run.fail(UNKNOWN_DEFAULT % [method, position + 1])
	return true


static func _converts(value: Variant, type: int) -> bool:
	if value == null or type == TYPE_NIL or typeof(value) == type:
		return true
	for family: Array in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]]:
		if type in family and typeof(value) in family:
			return true
	return type >= TYPE_ARRAY and typeof(value) >= TYPE_ARRAY
