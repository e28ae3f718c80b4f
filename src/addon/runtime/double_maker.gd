extends RefCounted
## Makes doubles, by giving an object the script that doubles its own.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Lookup := preload("double_lookup.gd")
const Compare := preload("compare.gd")
const GdtSource := preload("double_source.gd")
const GdtState := preload("double_state.gd")
## The engine and the runner rely on the methods of these classes, so a double of a subclass keeps them.
const FOUNDATIONS: Array[StringName] = [&"RefCounted", &"Resource", &"Node"]
## How often `assign` goes over the values, since one setter may undo the work of another.
const ASSIGNING_PASSES := 4

static var _sources: Dictionary[Array, GdtSource] = {}


static func make(type: Variant, is_partial: bool, auto_free: bool, init_arguments: Array) -> Object:
	var double := blank(type)
	if double == null:
		return null
	var source := _source(type if type is GDScript else type_of(double), false)
	var values := variables(double, PROPERTY_USAGE_STORAGE) if type is PackedScene else {}
	return transform(double, GdtState.new(source, is_partial), init_arguments, values, auto_free)


static func spy(real: Object, auto_free: bool) -> Object:
	if real and _has_script_file(real):
		return _copy(real, auto_free)
	var double := blank_like(real)
	if double == null:
		return null
	var values := variables(real, PROPERTY_USAGE_SCRIPT_VARIABLE if real.get_script() else PROPERTY_USAGE_STORAGE)
	return transform(double, GdtState.new(_source(type_of(real), false), true), [], values, auto_free)


## Scripts reach an autoload by a global name that cannot be rebound, so the real node answers as the mock does.
static func replace_autoload(name: String) -> Node:
	var root := Run.tree().root
	var real := root.get_node_or_null(name)
	if not ProjectSettings.has_setting("autoload/" + name) or real == null or real.get_script() is not GDScript:
		return refuse("%s is not a GDScript autoload", name)
	var was_doubled := real.has_meta(GdtSource.META)
	if was_doubled and real.get_meta(GdtSource.META).is_recording:
		return real
	var source := _source(real.get_script().get_base_script() if was_doubled else real.get_script(), true)
	if source == null:
		return null
	if not was_doubled:
		_install_in_place(real, GdtState.new(source, true))
	var state := GdtState.new(source, false)
	var mock: Node = ClassDB.instantiate(real.get_class())
	Run.on_end(_restore_autoload.bind([real, mock], name, real.get_meta(GdtSource.META)))
	real.name = name + "Unmocked"
	mock.name = name
	# The script comes after the tree, so that no @onready variable looks for children that the mock lacks.
	root.add_child(mock)
	_install(mock, state, {})
	real.set_meta(GdtSource.META, state)
	state.is_recording = true
	return mock


## An object of `type`, which has no script yet if `type` is one. Null after failing the test.
static func blank(type: Variant) -> Object:
	if is_instance_valid(type) and type is GDScript:
		if type.get_instance_base_type().is_empty():
			return refuse("cannot double %s, which does not compile", type)
		return ClassDB.instantiate(type.get_instance_base_type())
	if is_instance_valid(type) and type is PackedScene:
		return type.instantiate()
	if Run.class_of(type) == "GDScriptNativeClass":
		return type.new()
	return refuse("cannot double %s: pass a script, a scene, or an engine class that has new()", type)


static func blank_like(real: Object) -> Object:
	if real == null or not ClassDB.can_instantiate(real.get_class()):
		return refuse("cannot spy on %s", real)
	return ClassDB.instantiate(real.get_class())


## Its script, or else the name of its class.
static func type_of(object: Object) -> Variant:
	return object.get_script() if object.get_script() else object.get_class()


## The compiled source that `write` gives, once for each `key`, which starts with the type. Null after failing the test.
static func source_for(key: Array, write: Callable) -> GdtSource:
	if not _sources.has(key):
		if key[0] is Script and key[0] is not GDScript:
			return refuse("cannot double %s, which is not GDScript", key[0])
		if key[0] is GDScript and Lookup.locate(key[0]).is_empty():
			return refuse("cannot find the file of the inner class %s: reach it by a preload or a class_name", key[0])
		_sources[key] = write.call()
		_sources[key].compile()
	return _sources[key] if _sources[key].compiled else refuse("cannot double %s", key[0])


## Turns `object` into a double with the properties `values`. The real `_init` runs if it can do with `arguments`.
static func transform(object: Object, state: GdtState, arguments: Array, values: Dictionary, auto_free: bool) -> Object:
	var constructor := state.source.constructor if state.source else {}
	var can_construct := not constructor.is_empty() and GdtSource.accepts_count(constructor, arguments.size())
	if state.source == null or (arguments and not can_construct):
		Run.release([object])
		return refuse("_init does not take the arguments %s", arguments) if state.source else null
	if can_construct:
		state.init_arguments = arguments
	_install(object, state, values)
	return _start(object, state, auto_free)


static func variables(object: Object, usage: int) -> Dictionary:
	var values := {}
	for property in object.get_property_list():
		var name: String = property["name"]
		if property["usage"] & usage and name != "script" and name != "metadata/" + GdtSource.META:
			values[name] = object.get(name)
	return values


static func assign(object: Object, values: Dictionary) -> void:
	for round_number in ASSIGNING_PASSES:
		for name: String in values:
			var current: Variant = object.get(name)
			if not (is_same(current, values[name]) or (round_number > 0 and Compare.equal(current, values[name]))):
				object.set(name, values[name])


## Fails the test, and gives null.
static func refuse(template: String, subject: Variant) -> Variant:
	Run.check(false, "", template, [subject])
	return null


static func _start(double: Object, state: GdtState, auto_free: bool) -> Object:
	state.init_arguments = null
	state.is_recording = true
	if auto_free:
		# Recorded arguments and stubs may refer back to the double.
		Run.on_end(func() -> void: state.reset())
		Run.own(double)
	return double


static func _has_script_file(object: Object) -> bool:
	var place := Lookup.locate(object.get_script()) if object.get_script() is GDScript else []
	return not place.is_empty() and "::" not in place[0].resource_path


## Only `inst_to_dict` and `dict_to_inst` reach variables without running their getters and setters.
static func _copy(real: Object, auto_free: bool) -> Object:
	var write := func() -> GdtSource:
		var written := _write(real.get_script(), false)
		written.allow_copying()
		return written
	var source := source_for([real.get_script(), &"copy"], write)
	if source == null:
		return null
	var path := "%sspy_%x.gd" % [Run.ADDON, source.get_instance_id()]
	source.compiled.take_over_path(path)
	var state := GdtState.new(source, true)
	if source.constructor and GdtSource.accepts_count(source.constructor, 0):
		state.init_arguments = []
	var values := inst_to_dict(real)
	values.erase("@subpath")
	values["@path"] = path
	source.next_state = state
	var double := dict_to_inst(values)
	source.next_state = null
	return _start(double, state, auto_free)


## A new script empties the variables, and only their setters can fill them again. What else those change is put back.
static func _install_in_place(node: Node, state: GdtState) -> void:
	var values := variables(node, PROPERTY_USAGE_SCRIPT_VARIABLE)
	var stored := inst_to_dict(node) if _has_script_file(node) else values
	var contents := {}
	var computed := {}
	for name: String in values.keys():
		if not is_same(values[name], stored.get(name)):
			# Its getter works the value out, so the result is not what its setter wants.
			computed[name] = stored.get(name)
			values.erase(name)
		elif GdtState.Nested.is_container(values[name]) and not values[name].is_read_only():
			contents[name] = values[name].duplicate()
	var was_blocked := node.is_blocking_signals()
	node.set_block_signals(true)
	_install(node, state, values)
	for name: String in computed:
		# An empty one is taken for a property that keeps its value in other variables.
		if computed[name]:
			node.set(name, computed[name])
	assign(node, values)
	node.set_block_signals(was_blocked)
	for name: String in contents:
		values[name].assign(contents[name])
	for name: String in values:
		if not GdtState.Nested.equal_items(node.get(name), values[name]):
			refuse("cannot mock this autoload, because its setters do not take %s back to the value it had", name)


static func _source(type: Variant, with_callbacks: bool) -> GdtSource:
	return source_for([type, with_callbacks], _write.bind(type, with_callbacks))


static func _write(type: Variant, with_callbacks: bool) -> GdtSource:
	var source := GdtSource.new(type)
	var is_public := func(method: Dictionary) -> bool:
		var is_callback: bool = with_callbacks and method["name"] in GdtState.CALLBACKS
		return not GdtSource.is_static(method) and (is_callback or not method["name"].begins_with("_"))
	var is_particular := func(_name: String, declaring: StringName) -> bool:
		return declaring != &"Object" and (declaring == type or declaring not in FOUNDATIONS)
	if source.is_native:
		source.add_engine_methods(type, is_particular)
	else:
		source.add_script_methods(type, is_public)
	return source


static func _install(object: Object, state: GdtState, values: Dictionary) -> void:
	object.set_meta(GdtSource.META, state)
	object.set_script(state.source.compiled)
	assign(object, values)


static func _restore_autoload(nodes: Array, name: String, own_state: GdtState) -> void:
	if is_instance_valid(nodes[1]):
		nodes[1].get_meta(GdtSource.META).reset()
		nodes[1].free()
	if is_instance_valid(nodes[0]):
		nodes[0].set_meta(GdtSource.META, own_state)
		nodes[0].name = name
