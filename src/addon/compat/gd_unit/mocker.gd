extends RefCounted
## Makes the doubles of gdUnit4, which also cover static methods and those inherited from the engine.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Maker := preload("../../runtime/double_maker.gd")
const Doubles := preload("../../runtime/doubles.gd")
const KEPT_REAL := ["get_name", "get_path", "duplicate"]

## The migrated suites whose originals had no `class_name`. A copy never has one, so it has to register here.
static var nameless_suites: Array[String] = []


class GdtMockSource:
	extends "../full_source.gd"

	## A static method has no object, so the newest double of the class answers for it.
	var newest: RefCounted

	func _state_code(method: Dictionary) -> String:
		return "instance_from_id(%d).newest" % get_instance_id() if is_static(method) else super(method)

	## An enum starts at its first value, which need not be zero.
	func _initializer_code(method: Dictionary) -> String:
		var values := _enum_values_code(method)
		return " = %s[0]" % values if values else ""


class GdtMockState:
	extends "../../runtime/double_state.gd"

	var is_spy := false

	func reply(method: String, given: Array) -> Array:
		return RUN_REAL_CODE if source.is_runners_call(method) else super(method, given)

	func _skips(_method: String) -> bool:
		return false

	## The arguments are not copied.
	func _record(method: String, arguments: Array) -> void:
		calls.append([method, arguments])

	## `1` is not `1.0`, and a `StringName` is no `String`.
	func _fits(stubbed: Array, given: Array) -> bool:
		var has_same_type := func(index: int) -> bool:
			return Matcher.is_matcher(stubbed[index]) or typeof(stubbed[index]) == typeof(given[index])
		return super(stubbed, given) and range(given.size()).all(has_same_type)


static func mock(type: Variant, is_partial: bool) -> Object:
	var double := Maker.blank(type)
	if double == null:
		return null
	if type is PackedScene and double.get_script() == null:
		Maker.Run.release([double])
		return _give_none("a scene without a script")
	var values := Maker.variables(double, PROPERTY_USAGE_STORAGE) if type is PackedScene else {}
	return _convert(double, type if type is GDScript else Maker.type_of(double), is_partial, values)


static func spy(real: Object) -> Object:
	var double := mock(real, true) if real is PackedScene else _spy_on_instance(real)
	if double:
		Doubles.state_of(double).set(&"is_spy", true)
	return double


static func stub(double: Object, method: String, arguments: Array, value: Variant) -> void:
	var state := Doubles.state_with(double, method)
	if state == null:
		return
	var result: Dictionary = state.source.methods[method]["return"]
	if state.get(&"is_spy"):
		Maker.Run.note("gdUnit4 stubs no spy, and calls %s instead: use stub() to have it stubbed" % method)
		double.callv(method, arguments)
	elif result["type"] == TYPE_NIL and not result["usage"] & PROPERTY_USAGE_NIL_IS_VARIANT:
		Maker.refuse("gdUnit4 cannot stub %s, which returns nothing: use stub_to_do_nothing", method)
	elif value == null and result["type"] not in [TYPE_NIL, TYPE_OBJECT]:
		Maker.refuse("%s cannot return null", method)
	else:
		Doubles.stub_value(double, method, arguments, value)


## The root of a scene becomes a spy itself, so that it keeps its children. Anything else is copied.
static func _spy_on_instance(real: Object) -> Object:
	var is_scene: bool = real is Node and not real.get(&"scene_file_path").is_empty()
	if is_scene and real.get_script() == null:
		return _give_none("a scene without a script")
	if real is Script or Engine.has_singleton(Maker.Run.class_of(real)):
		return _give_none("a class or a singleton")
	var double := real if is_scene else Maker.blank_like(real)
	if double == null:
		return null
	var values := Maker.variables(real, PROPERTY_USAGE_SCRIPT_VARIABLE | (0 if is_scene else PROPERTY_USAGE_STORAGE))
	if real is Node and real.get(&"name"):
		values["name"] = real.get(&"name")
	return _convert(double, Maker.type_of(real), true, values)


static func _convert(object: Object, type: Variant, is_partial: bool, values: Dictionary) -> Object:
	if type is GDScript and not _can_extend(type):
		Maker.Run.own(object)
		return Maker.refuse("gdUnit4 cannot double %s: use mock() or spy() without GdtUnit", type)
	var write := func() -> GdtMockSource:
		var written := GdtMockSource.new(type)
		written.add_methods(type, true, true, KEPT_REAL)
		return written
	var source: GdtMockSource = Maker.source_for([type, &"gdunit4"], write)
	var state := GdtMockState.new(source, is_partial)
	if source:
		Maker.Run.on_end(source.set.bind(&"newest", source.newest))
		source.newest = state
	return Maker.transform(object, state, _zero_arguments(source.constructor) if source else [], values, true)


## Whether gdUnit4 could double it. It cannot if it has abstract methods, or is an inner class of a script without a
## global name.
static func _can_extend(script: GDScript) -> bool:
	var is_abstract := func(method: Dictionary) -> bool: return method["flags"] & METHOD_FLAG_VIRTUAL_REQUIRED != 0
	if script.is_abstract() and script.get_script_method_list().any(is_abstract):
		return false
	var place := Maker.Lookup.locate(script)
	if place.size() < 2 or place[0].get_global_name() != &"":
		return true
	var is_copy := false
	var outer: Script = place[0]
	while outer and not is_copy:
		is_copy = outer.get_global_name() == &"GdTestCompatGdUnit"
		outer = outer.get_base_script()
	return is_copy and place[0].resource_path not in nameless_suites


static func _give_none(subject: String) -> Object:
	Maker.Run.note("as in gdUnit4, the double of %s is null" % subject)
	return null


## The real constructor runs, with the zero value of each type that it requires.
static func _zero_arguments(constructor: Dictionary) -> Array:
	var parameters: Array = constructor.get("args", [])
	var required := parameters.slice(0, parameters.size() - constructor.get("default_args", []).size())
	return required.map(_zero_value)


static func _zero_value(parameter: Dictionary) -> Variant:
	# The only way to make a value from the number of its type.
	var holder := Array([], parameter["type"], &"", null) if parameter["type"] != TYPE_OBJECT else []
	holder.resize(1)
	return holder[0]
