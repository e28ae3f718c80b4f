extends RefCounted
## Doubles that also cover private methods and callbacks such as `_input`, as those of the old frameworks do.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const Doubles := preload("../runtime/doubles.gd")

static var _sources: Dictionary[GDScript, GdtFullSource] = {}


class GdtFullSource:
	extends "../runtime/double_source.gd"

	func _add_script_methods(script: GDScript, with_callbacks: bool) -> void:
		super(script, with_callbacks)
		# The engine calls these to use any object at all.
		var reserved := ClassDB.class_get_method_list(&"Object", true).map(_name_of)
		for method in script.get_script_method_list():
			var name: String = method["name"]
			var is_private: bool = name.begins_with("_") and not method["flags"] & METHOD_FLAG_STATIC
			if is_private and not methods.has(name) and name not in reserved:
				_add(method, _written_return_type(script, name), true)

	static func _name_of(method: Dictionary) -> String:
		return method["name"]


class GdtFullState:
	extends "../runtime/double_state.gd"

	func reply(method: String, given: Array) -> Array:
		if is_recording and method in GdtFullSource.CALLBACKS:
			calls.append([method, given])
		return super(method, given)


static func make(type: Variant, is_partial: bool, init_arguments: Array) -> Object:
	var blank := Doubles._blank(type) if is_instance_valid(type) and (type is GDScript or type is PackedScene) else null
	var script: GDScript = type if type is GDScript else blank.get_script() if blank else null
	if script == null or GdtFullSource.locate(script).is_empty():
		Run.release([blank])
		return Doubles.make(type, is_partial, true, init_arguments)
	var values := Doubles._variables(blank, PROPERTY_USAGE_STORAGE) if type is PackedScene else {}
	return _convert(blank, script, is_partial, init_arguments, values)


## The root of a scene becomes a spy itself, so that it keeps its children. Anything else is copied.
static func spy(real: Object) -> Object:
	var script: GDScript = real.get_script()
	if script == null or GdtFullSource.locate(script).is_empty():
		return Doubles.spy(real, true)
	var is_scene: bool = real is Node and not real.get(&"scene_file_path").is_empty()
	var blank: Object = real if is_scene else ClassDB.instantiate(real.get_class())
	return _convert(blank, script, true, [], Doubles._variables(real, PROPERTY_USAGE_SCRIPT_VARIABLE))


static func _convert(blank: Object, script: GDScript, is_partial: bool, arguments: Array, values: Dictionary) -> Object:
	if not _sources.has(script):
		_sources[script] = Run.keep(GdtFullSource.new.bind(script, true))
	var source := _sources[script]
	if source.compiled == null:
		return Doubles._finish(blank, Run.check(false, "", "cannot double %s", [script]), true)
	var state := GdtFullState.new(source, is_partial)
	if source.constructor and GdtFullState.accepts_count(source.constructor, arguments.size()):
		state.init_arguments = arguments
	Doubles._install(blank, source, state)
	state.init_arguments = null
	Doubles._assign(blank, values)
	return Doubles._finish(blank, true, true)
