extends "assertions.gd"
## The mocks, spies and matchers of gdUnit4.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Matcher := preload("../../runtime/matcher.gd")

const RETURN_DEFAULTS := "RETURN_DEFAULTS"
const CALL_REAL_FUNC := "CALL_REAL_FUNC"
## Despite its name, gdUnit4 answers as for `RETURN_DEFAULTS`, with null for an object.
const RETURN_DEEP_STUB := "RETURN_DEEP_STUB"


## `type` may also be a path, or the name of an engine class. The mock of a scene runs its real code.
static func mock(type: Variant, mode := RETURN_DEFAULTS) -> Variant:
	var loaded: Variant = _loaded(type)
	return _part("gd_unit/mocker").mock(loaded, mode == CALL_REAL_FUNC or loaded is PackedScene)


## Takes an object, a Callable, a scene or its path.
static func spy(real: Variant) -> Variant:
	return _part("gd_unit/mocker").spy(_part("gd_unit/callable").new(real) if real is Callable else _loaded(real))


## The original of the calling script has no `class_name`, so gdUnit4 cannot double its inner classes.
static func refuse_inner_classes() -> void:
	_part("gd_unit/mocker").nameless_suites.append(get_stack()[1]["source"])


static func stub(double: Object, method: String, arguments: Array, value: Variant) -> void:
	_part("gd_unit/mocker").stub(double, method, arguments.map(_as_matcher), value)


## The method was called exactly `times` times with these arguments, since the last `reset`.
static func verify(double: Object, method: String, arguments: Array, times := 1) -> void:
	var verified: Array = Run.state.get_or_add(["verified", double.get_instance_id()], [])
	var matches := func(wanted: Array, given: Array) -> bool:
		var holds := wanted.size() == given.size() and range(given.size()).all(_is_match.bind(wanted, given))
		if holds:
			verified.append([method, given])
		return holds
	Run.module(&"doubles").check_matching(double, method, arguments, matches, "==", times, "")


static func verify_no_more_interactions(double: Object) -> void:
	var verified: Array = Run.state.get(["verified", double.get_instance_id()], [])
	var bag := GdtValues.GdtBag.new(verified, GdtValues.Compare.equal)
	var others := Api.get_call_log(double).filter(func(made: Array) -> bool: return bag.count(made) == 0)
	Run.check(others.is_empty(), "", "expected no calls but the verified ones, got %s", [others])


## Forgets the calls, and keeps the stubs.
static func reset(double: Object) -> void:
	Run.module(&"doubles").state_of(double).calls.clear()
	Run.state.erase(["verified", double.get_instance_id()])


## For a script, an instance of a subclass does not match.
static func any_class(type: Object) -> RefCounted:
	var accepts := func(value: Variant) -> bool:
		return is_instance_valid(value) and (value.script == type if type is Script else is_instance_of(value, type))
	return Matcher.new("any %s" % type, accepts)


static func any_vector() -> RefCounted:
	return Matcher.new("any vector", func(value: Variant) -> bool: return typeof(value) in VECTORS)


static func _loaded(type: Variant) -> Variant:
	if type is not String:
		return type
	if not ClassDB.class_exists(type):
		return load(type)
	# Only a script can name an engine class as a value.
	var naming := GDScript.new()
	naming.source_code = "var type: Variant = " + type
	naming.reload()
	return naming.new().type


static func _as_matcher(value: Variant) -> Variant:
	return Matcher.new(str(value), value.is_match) if GdtValues.is_custom_matcher(value) else value


## Of all objects, only input events match by their contents.
static func _is_match(index: int, wanted: Array, given: Array) -> bool:
	var is_event: bool = is_instance_valid(given[index]) and given[index] is InputEvent
	return GdtValues.equal(wanted[index], given[index], GdtChain.DEEP if is_event else GdtChain.BY_REFERENCE)
