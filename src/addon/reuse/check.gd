extends RefCounted
## Tells whether a suite has left the engine as it found it, so that the next suite may run in it too.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "unsafe_cast", "return_value_discarded")
@warning_ignore_start("unsafe_property_access")

const GdtLeaks = preload("../leaks.gd")
const GdtObjectCount = preload("../object_count.gd")
const GdtObjects = preload("objects.gd")
const GdtState = preload("state.gd")

## These frameworks run any number of suites in one engine by design, and keep records of them.
const FRAMEWORKS: Array[String] = ["res://addons/gdextest/", "res://addons/gut/", "res://addons/gdUnit4/"]
## These act, or hold something outside the engine, even if nothing refers to them.
const ACTIVE_CLASSES: Array[String] = [
	"Node",
	"SceneTreeTimer",
	"Tween",
	"Thread",
	"FileAccess",
	"PacketPeer",
	"StreamPeer",
	"TCPServer",
	"UDPServer",
	"AudioStreamPlayback",
]
## Collections may contain themselves.
const DEEPEST: int = 32
const TOO_MANY_OBJECTS: String = "it makes too many objects to look through"

var _objects: GdtObjects = GdtObjects.new()
## An object with a lower birth number is the engine's own, such as a part of the default theme.
var _first_birth: int
var _addon_folder: String
var _watched: Dictionary[int, GdtRecord] = {}
var _has_engine_resource_changed: bool = false
## Code that runs as the engine ends must see what the suite left, so then nothing is put back.
var _has_exit_code: bool = false
var _new_scripts: Array[String] = []
## The file of each script and inner class, by its id.
var _files: Dictionary[int, String] = {}


class GdtRecord:
	## Only the objects that refer to it would miss it.
	var is_inert: bool
	var of_engine: Array
	var variables: Array
	## The variables that can be put back, since they hold no object.
	var plain_values: Dictionary
	## Each collection in those, with a shallow copy. Refilling the collections themselves keeps them shared.
	var collections: Array


func _init(worker: Node) -> void:
	_first_birth = GdtObjectCount.birth(worker.get_instance_id())
	_addon_folder = (worker.get_script() as Script).resource_path.get_base_dir()


## Takes the present state for the one that suites must leave. Answers as `compare` does.
func remember() -> Dictionary:
	# Reading a property may make an object.
	for _pass: int in 2:
		var ids: Variant = _new_ids()
		if ids == null:
			return _answer(TOO_MANY_OBJECTS)
		for id: int in _watched.keys() + ids:
			var objection: String = _record(id)
			if objection:
				return _answer(objection)
	return _answer("")


## `objection` is empty if all is as before. `scripts` are those of the project that are new since the last call.
func compare() -> Dictionary:
	for id: int in _watched.keys():
		var object: Object = instance_from_id(id)
		if object == null and _watched[id].is_inert:
			_watched.erase(id)
		elif object == null:
			return _answer("it freed an object that was there before")
		elif not _put_back_variables(object, _watched[id]):
			return _answer("it changed a variable of %s" % _describe(object))
	for id: int in _watched:
		var object: Object = instance_from_id(id)
		if object and _state_of(object) != _watched[id].of_engine:
			return _answer("it changed %s" % _describe(object))
	if _has_engine_resource_changed:
		return _answer("it changed the default theme, or another resource of the engine")
	var ids: Variant = _new_ids()
	if ids == null:
		return _answer(TOO_MANY_OBJECTS)
	for id: int in ids:
		if not _is_harmless(instance_from_id(id)):
			return _answer("it left %s" % _describe(instance_from_id(id)))
	# The suite may have called seed().
	randomize()
	return _answer("")


func _answer(objection: String) -> Dictionary:
	var scripts: Array[String] = _new_scripts
	_new_scripts = []
	return {"event": "checked", "objection": objection, "scripts": scripts, "singletons": Engine.get_singleton_list()}


## Says why the object's state cannot be seen, or "".
func _record(id: int) -> String:
	var object: Object = instance_from_id(id)
	_watched.erase(id)
	if object == null or _is_of_framework(object) or object.get_class() == "GDScriptNativeClass":
		return ""
	if object is Resource and object is not Script and id >> GdtObjects.SLOT_BITS < _first_birth:
		if object is not InputEvent and object is not World2D:
			# There are too many of those to read each time.
			object.changed.connect(_note_engine_resource_change)
			return ""
	if object is Script and object is not GDScript:
		return "%s is not GDScript" % _describe(object)
	var is_inert: bool = object is not Script and _is_harmless(object)
	if is_inert and not GdtState.is_transparent(object):
		# A part of the engine, which may not even bear being read. `_first_opaque` finds those that scripts hold.
		return ""
	var variables: Variant = GdtState.variables(object)
	if variables == null:
		return "a getter hides a variable of %s" % _describe(object)
	var hidden: Object = _first_opaque(variables, 0)
	if hidden:
		return "%s holds %s, whose state cannot be read" % [_describe(object), _describe(hidden)]
	_has_exit_code = _has_exit_code or object.get_script() and _runs_code_at_exit(object)
	var record: GdtRecord = GdtRecord.new()
	record.is_inert = is_inert
	record.of_engine = _state_of(object)
	record.variables = GdtState.digest(variables)
	for name: String in variables:
		var collections: Array = []
		if _is_plain(variables[name], collections, 0):
			record.plain_values[name] = variables[name]
			record.collections.append_array(collections)
	_watched[id] = record
	return ""


func _note_engine_resource_change() -> void:
	_has_engine_resource_changed = true


func _state_of(object: Object) -> Array:
	var state: Array = GdtState.of_engine(object)
	if object is Node:
		state.append(object.get_children(true).filter(func(child: Node) -> bool: return not _is_of_framework(child)))
	return GdtState.digest(state)


## True if the variables are then as recorded. Counters and caches would otherwise cost an engine for each suite.
func _put_back_variables(object: Object, record: GdtRecord) -> bool:
	var variables: Dictionary = GdtState.variables(object)
	if GdtState.digest(variables) == record.variables:
		return true
	if _has_exit_code:
		return false
	for pair: Array in record.collections:
		if pair[0] is Array or pair[0] is Dictionary:
			pair[0].assign(pair[1])
		else:
			pair[0].clear()
			pair[0].append_array(pair[1])
	for name: String in record.plain_values:
		var before: Variant = record.plain_values[name]
		var is_same_value: bool = is_same(variables.get(name), before)
		if not is_same_value and not name.begins_with("@") and not object.has_method("@%s_setter" % name):
			object.set(name, before)
	variables.clear()
	return GdtState.digest(GdtState.variables(object)) == record.variables


## Adds the collections that can change to `collections`. Holding an object would keep it alive, which a test could see.
func _is_plain(value: Variant, collections: Array, depth: int) -> bool:
	if typeof(value) < TYPE_DICTIONARY:
		return typeof(value) < TYPE_RID
	if value is Array or value is Dictionary:
		for part: Variant in _parts(value):
			if depth == DEEPEST or not _is_plain(part, collections, depth + 1):
				return false
		if value.is_read_only():
			return true
	collections.append([value, value.duplicate()])
	return true


func _parts(collection: Variant) -> Array:
	return collection if collection is Array else collection.keys() + collection.values()


func _runs_code_at_exit(object: Object) -> bool:
	return object is not MainLoop and ["_exit_tree", "_notification"].any(object.has_method) or _hears_exit(object)


func _hears_exit(object: Object) -> bool:
	var is_of_exit: Callable = func(connection: Dictionary) -> bool: return "exit" in connection["signal"].get_name()
	return object.get_incoming_connections().any(is_of_exit)


## Whether no later suite can tell that this new object is there.
func _is_harmless(object: Object) -> bool:
	if object == null or _is_of_framework(object):
		return true
	if object is Script:
		var is_sound: bool = object is GDScript and (object.can_instantiate() or object.is_abstract())
		return is_sound and GdtState.variables(object) == {} and not object.get_incoming_connections()
	if object.get_class() == "GDScriptFunctionState":
		return object.get_incoming_connections().all(_is_wait_of_framework)
	if object is Resource and object.resource_path.begins_with("res://"):
		return FRAMEWORKS.any(object.resource_path.begins_with)
	return object.get_script() == null and not ACTIVE_CLASSES.any(object.is_class)


## A coroutine that awaits another coroutine passes here, since that one is looked at too.
func _is_wait_of_framework(connection: Dictionary) -> bool:
	var source: Object = (connection["signal"] as Signal).get_object()
	return source.is_class("GDScriptFunctionState") or _is_of_framework(source)


func _new_ids() -> Variant:
	var ids: Variant = _objects.new_ids()
	if ids == null:
		return null
	GdtLeaks.keep_unreferenced(ids)
	for id: int in ids:
		var script: Script = instance_from_id(id) as Script
		if script and script.resource_path:
			_note_file(script, script.resource_path)
			if not _is_of_framework(script):
				_new_scripts.append(script.resource_path)
	return ids


func _note_file(script: Script, file: String) -> void:
	_files[script.get_instance_id()] = file
	for constant: Variant in script.get_script_constant_map().values():
		if constant is Script and not constant.resource_path and constant.get_instance_id() not in _files:
			_note_file(constant, file)


func _is_of_framework(object: Object) -> bool:
	if object is MainLoop:
		return false
	if object is FileAccess:
		return object.get_path().get_base_dir() == OS.get_environment("GDEXTEST_CHANNEL").simplify_path()
	var script: Script = object if object is Script else object.get_script()
	var path: String = _files.get(script.get_instance_id(), "") if script else ""
	if path.begins_with(_addon_folder) or FRAMEWORKS.any(path.begins_with) or object.has_meta(&"gdextest_framework"):
		return true
	return object is Node and script == null and object.get_parent() != null and _is_of_framework(object.get_parent())


func _first_opaque(value: Variant, depth: int) -> Object:
	if typeof(value) == TYPE_OBJECT:
		return value if is_instance_valid(value) and not GdtState.is_transparent(value) else null
	if typeof(value) in [TYPE_ARRAY, TYPE_DICTIONARY] and depth < DEEPEST:
		for part: Variant in _parts(value):
			var found: Object = _first_opaque(part, depth + 1) if typeof(part) >= TYPE_OBJECT else null
			if found:
				return found
	return null


func _describe(object: Object) -> String:
	if object is Node and object.is_inside_tree():
		return str(object.get_path())
	if object is Resource and object.resource_path:
		return object.resource_path
	var script: Script = object.get_script()
	return "an object of %s" % (script.resource_path if script and script.resource_path else object.get_class())
