extends RefCounted
## Makes doubles, stubs their methods and checks their calls.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Compare := preload("compare.gd")
const Matcher := preload("matcher.gd")
const GdtSource := preload("double_source.gd")
const GdtState := preload("double_state.gd")
const META := &"_gdt_double"

static var _sources: Dictionary[Array, GdtSource] = {}


static func make(type: Variant, is_partial: bool, auto_free: bool, init_arguments: Array) -> Object:
	var double := _blank(type)
	if double == null:
		return _refuse("cannot double %s: pass a script, a scene, or an engine class that has new()", type)
	var script: GDScript = type if type is GDScript else double.get_script()
	var values := _variables(double, PROPERTY_USAGE_STORAGE) if type is PackedScene else {}
	var made := _convert(double, script, is_partial, init_arguments)
	if made:
		_assign(double, values)
	return _finish(double, made, auto_free)


static func spy(real: Object, auto_free: bool) -> Object:
	if real == null or not ClassDB.can_instantiate(real.get_class()):
		return _refuse("cannot spy on %s", real)
	var double: Object = ClassDB.instantiate(real.get_class())
	var script: GDScript = real.get_script()
	var made := _convert(double, script, true, [])
	if made:
		_assign(double, _variables(real, PROPERTY_USAGE_SCRIPT_VARIABLE if script else PROPERTY_USAGE_STORAGE))
	return _finish(double, made, auto_free)


## Scripts reach an autoload by a global name that cannot be rebound, so the real node answers as the mock does.
static func replace_autoload(name: String) -> Node:
	var root := Run.tree().root
	var real := root.get_node_or_null(name)
	if not ProjectSettings.has_setting("autoload/" + name) or real == null or real.get_script() is not GDScript:
		return _refuse("%s is not a GDScript autoload", name)
	if real.has_meta(META) and _state_of(real).is_recording:
		return real
	var source := _source(real.get_script().get_base_script() if real.has_meta(META) else real.get_script(), true)
	if source.compiled == null:
		return null
	if not real.has_meta(META):
		var values := _variables(real, PROPERTY_USAGE_SCRIPT_VARIABLE)
		_install(real, source, Run.keep(GdtState.new.bind(source, true)))
		_assign(real, values)
	var state := GdtState.new(source, false)
	var mock: Node = ClassDB.instantiate(real.get_class())
	Run.on_end(_restore_autoload.bind([real, mock], name, _state_of(real)))
	real.name = name + "Unmocked"
	mock.name = name
	# The script comes after the tree, so that no @onready variable looks for children that the mock lacks.
	root.add_child(mock)
	_install(mock, source, state)
	real.set_meta(META, state)
	state.is_recording = true
	return mock


static func stub_value(double: Variant, method: String, arguments: Variant, value: Variant) -> void:
	var state := _state_with(double, method)
	if state == null:
		return
	var returns: String = state.methods[method]["returns"]
	var type: int = state.methods[method]["return"]["type"]
	if returns == "void":
		Run.note("the stub of %s has no effect, because the method returns nothing: see stub_to_do_nothing" % method)
	elif returns and not _converts(value, type):
		Run.check(false, "", "%s returns %s, so it cannot be stubbed with %%s" % [method, returns], [value])
	else:
		state.add_stub(method, arguments, func(_given: Array) -> Array: return [value])


static func stub_call(double: Variant, method: String, arguments: Variant, function: Callable) -> void:
	var state := _state_with(double, method)
	if state:
		var stack := get_stack()
		state.add_stub(method, arguments, func(given: Array) -> Array: return [Run.call_now(function, given, stack)])


static func stub_real(double: Variant, method: String, arguments: Variant) -> void:
	var state := _state_with(double, method)
	if state:
		state.add_stub(method, arguments, func(_given: Array) -> Array: return GdtState.RUN_REAL_CODE)


static func reset(double: Variant) -> void:
	var state := _state_of(double)
	if state:
		state.reset()


static func call_log(double: Variant) -> Array:
	var state := _state_of(double)
	return state.calls.duplicate() if state else []


static func calls_of(double: Variant, method: String) -> Array:
	var found := []
	for entry: Array in call_log(double) if _state_with(double, method) else []:
		if entry[0] == method:
			found.append(entry[1])
	return found


## Counts the calls that match `arguments`, or all of them if that is null.
static func check_count(
	double: Variant, method: String, arguments: Variant, operator: String, count: int, msg: String
) -> bool:
	var state := _state_with(double, method)
	if state == null or (count == 0 and not _sees_every_call(state)):
		return false
	var calls := calls_of(double, method)
	var found := calls.size()
	var template := "expected %s%d call(s) of %s" % ["at least " if operator == ">=" else "", count, method]
	var values := [calls]
	if arguments != null:
		var wanted := state.with_defaults(method, arguments)
		found = calls.filter(func(given: Array) -> bool: return Matcher.all_match(wanted, given)).size()
		template += " with %s"
		values.push_front(arguments)
	return Run.check(Compare.holds(found, operator, count), msg, template + "; its calls were %s", values)


static func check_order(double: Variant, methods: Array, msg: String) -> bool:
	if _state_of(double) == null:
		return false
	var called := call_log(double).map(func(entry: Array) -> String: return entry[0])
	var next := 0
	for method: String in called:
		if next < methods.size() and method == methods[next]:
			next += 1
	return Run.check(next == methods.size(), msg, "expected calls in the order %s, got %s", [methods, called])


static func check_untouched(double: Variant, msg: String) -> bool:
	var state := _state_of(double)
	if state == null or not _sees_every_call(state):
		return false
	return Run.check(state.calls.is_empty(), msg, "expected no calls, got %s", [state.calls])


static func _sees_every_call(state: GdtState) -> bool:
	if state.misses_calls:
		Run.check(false, "", "a double of a native class misses typed calls, so it cannot show that none was made", [])
	return not state.misses_calls


static func _refuse(template: String, subject: Variant) -> Variant:
	Run.check(false, "", template, [subject])
	return null


static func _converts(value: Variant, type: int) -> bool:
	if value == null or type == TYPE_NIL or typeof(value) == type:
		return true
	for family: Array in [[TYPE_INT, TYPE_FLOAT], [TYPE_STRING, TYPE_STRING_NAME, TYPE_NODE_PATH]]:
		if type in family and typeof(value) in family:
			return true
	return type >= TYPE_ARRAY and typeof(value) >= TYPE_ARRAY


static func _blank(type: Variant) -> Object:
	if not is_instance_valid(type):
		return null
	if type is GDScript:
		return ClassDB.instantiate(type.get_instance_base_type())
	if type is PackedScene:
		return type.instantiate()
	return type.new() if Run.class_of(type) == "GDScriptNativeClass" else null


static func _source(type: Variant, with_callbacks: bool) -> GdtSource:
	if not _sources.has([type, with_callbacks]):
		_sources[[type, with_callbacks]] = Run.keep(GdtSource.new.bind(type, with_callbacks))
	return _sources[[type, with_callbacks]]


## Gives `object` the double's script. The real `_init` runs if it can do with `init_arguments`.
static func _convert(object: Object, script: GDScript, is_partial: bool, init_arguments: Array) -> bool:
	if script and GdtSource.locate(script).is_empty():
		return Run.fail("cannot find the file of this inner class: reach it through a preload or a class_name")
	var source := _source(script, false) if script else _source(object.get_class(), false)
	if source.compiled == null:
		return Run.check(false, "", "cannot double %s", [script if script else object])
	var state := GdtState.new(source, is_partial)
	if source.constructor and GdtState.accepts_count(source.constructor, init_arguments.size()):
		state.init_arguments = init_arguments
	elif init_arguments:
		return Run.check(false, "", "_init does not take the arguments %s", [init_arguments])
	_install(object, source, state)
	state.init_arguments = null
	return true


static func _install(object: Object, source: GdtSource, state: GdtState) -> void:
	object.set_meta(META, state)
	object.set_script(source.compiled)


static func _finish(double: Object, made: bool, auto_free: bool) -> Object:
	if not made:
		Run.release([double])
		return null
	var state := _state_of(double)
	state.is_recording = true
	if auto_free:
		# Recorded arguments and stubs may refer back to the double.
		Run.on_end(func() -> void: state.reset())
		Run.own(double)
	return double


static func _variables(object: Object, usage: int) -> Dictionary:
	var values := {}
	for property in object.get_property_list():
		var name: String = property["name"]
		if property["usage"] & usage and name != "script" and name != "metadata/" + META:
			values[name] = object.get(name)
	return values


static func _assign(object: Object, values: Dictionary) -> void:
	for name: String in values:
		if not is_same(object.get(name), values[name]):
			object.set(name, values[name])


static func _restore_autoload(nodes: Array, name: String, own_state: GdtState) -> void:
	if is_instance_valid(nodes[1]):
		_state_of(nodes[1]).reset()
		nodes[1].free()
	if is_instance_valid(nodes[0]):
		nodes[0].set_meta(META, own_state)
		nodes[0].name = name


## Fails the test, and is null, if `double` is none.
static func _state_of(double: Variant) -> GdtState:
	if is_instance_valid(double) and double.has_meta(META):
		return double.get_meta(META)
	return _refuse("%s is not a double: make it with mock, partial_mock or spy", double)


## Also fails for a method that is not doubled, where a count of no calls would prove nothing.
static func _state_with(double: Variant, method: String) -> GdtState:
	var state := _state_of(double)
	if state and not state.methods.has(method):
		return _refuse("%s is not doubled: it is unknown, static, private or inherited from the engine", method)
	return state
