@tool
extends RefCounted
## Tells which of the objects that outlive a test are lost. Most are not: the engine keeps fonts, timers and sounds, and
## autoloads keep the game's data.
##
## Objects are passed by id, since holding one would change its reference count.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "unsafe_cast", "return_value_discarded")
@warning_ignore_start("unsafe_property_access")

const OWN_SCRIPTS: String = "res://addons/gdextest/"
const LAMBDA: StringName = &"<anonymous lambda>"
## How far to look into collections inside collections, which may contain themselves.
const DEEPEST: int = 4


## Native code may make a `RefCounted` without taking a reference. Looking at it would free it, so this takes one.
static func keep_unreferenced(ids: Array) -> void:
	var look: int = _references_of_a_look()
	for id: int in ids:
		var object: Object = instance_from_id(id)
		if object is RefCounted and (object as RefCounted).get_reference_count() <= look:
			(object as RefCounted).reference()


## A branch counts once, by its top node. One that hangs below an older node belongs to that node.
static func of_nodes(orphan_ids: Array, strays: Array) -> Array:
	var tops: Array = orphan_ids.map(instance_from_id).filter(_is_lost_branch)
	return _counted((tops + strays).map(_describe_node))


static func of_objects(ids: Array, suite: String) -> Array:
	if not ids.any(func(id: int) -> bool: return _may_be_lost(instance_from_id(id))):
		return []
	var has_native_tests: bool = not suite.begins_with("res://")
	var in_cycles: Dictionary = _held_only_by_each_other(ids)
	var suspects: Array = ids.filter(
		func(id: int) -> bool: return id in in_cycles or _has_no_owner(instance_from_id(id), has_native_tests)
	)
	suspects = suspects.filter(func(id: int) -> bool: return _may_be_lost(instance_from_id(id)))
	if Engine.is_editor_hint() or ids.any(_has_theme_owner):
		suspects = suspects.filter(func(id: int) -> bool: return not _is_plain_object(instance_from_id(id)))
	if suspects.is_empty():
		return []
	var roots: Array = _roots(suspects, suite)
	var in_use: Dictionary = _reachable(roots.duplicate())
	var inner_classes: Dictionary = _inner_classes(roots)
	var lost: Array = suspects.filter(func(id: int) -> bool: return id not in in_use)
	return _counted(lost.map(func(id: int) -> Dictionary: return _describe_object(id, id in in_cycles, inner_classes)))


static func _is_lost_branch(node: Node) -> bool:
	if node == null or node.get_parent() or node.is_queued_for_deletion():
		return false
	# The editor takes its own controls in and out of the tree, and keeps the scenes of its other tabs outside it.
	return not Engine.is_editor_hint() or not _belongs_to_editor(node)


static func _belongs_to_editor(node: Node) -> bool:
	var editor: Object = Engine.get_singleton(&"EditorInterface")
	var is_plain_control: bool = (node is Control or node is Window) and not node.get_script()
	return is_plain_control or not ClassDB.can_instantiate(node.get_class()) or node in editor.get_open_scene_roots()


## Whether it may be the project's own. Objects of the engine's other classes may be in one of its caches.
static func _may_be_lost(object: Object) -> bool:
	if object == null or object is Node or object is Script:
		return false
	if object is Resource and ResourceLoader.has_cached((object as Resource).resource_path):
		return false
	var script: Script = object.get_script()
	if script:
		# Beside native tests, our scripts are outside the project.
		return not script.resource_path.begins_with(OWN_SCRIPTS) and not script.resource_path.begins_with("/")
	return object.get_class() in ["Object", "RefCounted", "Resource"] or _is_of_extension(object)


## Each control and window has a helper that scripts cannot tell from `Object.new()`.
static func _has_theme_owner(id: int) -> bool:
	var object: Object = instance_from_id(id)
	return object is Control or object is Window


static func _is_plain_object(object: Object) -> bool:
	return object.get_class() == "Object" and object.get_script() == null


static func _is_of_extension(object: Object) -> bool:
	return ClassDB.class_get_api_type(object.get_class()) in [ClassDB.API_EXTENSION, ClassDB.API_EDITOR_EXTENSION]


## Another native object may hold an extension's object unseen, so only the extension's own tests are blamed for it.
static func _has_no_owner(object: Object, has_native_tests: bool) -> bool:
	if object == null:
		return false
	if _is_of_extension(object) and not has_native_tests:
		return false
	return object is not RefCounted or _is_of_extension(object)


## An object with more references than `ids` account for is held from outside, and so is all that it leads to.
static func _held_only_by_each_other(ids: Array) -> Dictionary:
	var look: int = _references_of_a_look()
	var unexplained: Dictionary = {}
	for id: int in ids:
		# The top bit of an id marks a reference-counted object.
		if id < 0:
			unexplained[id] = _reference_count(id) - look
	var held: Dictionary = {}
	for id: int in unexplained:
		held[id] = _held_by(id).filter(func(other: int) -> bool: return other in unexplained)
		for other: int in held[id]:
			unexplained[other] -= 1
	var pending: Array = unexplained.keys().filter(func(id: int) -> bool: return unexplained[id] > 0)
	while pending:
		var id: int = pending.pop_back()
		if unexplained.erase(id):
			pending.append_array(held[id])
	return unexplained


static func _reference_count(id: int) -> int:
	var object: Object = instance_from_id(id)
	return (object as RefCounted).get_reference_count() if object else 0


## How many references it takes to ask an object for its count.
static func _references_of_a_look() -> int:
	var held_once: Array = [RefCounted.new()]
	var id: int = held_once[0].get_instance_id()
	return _reference_count(id) - 1


## The tree, the engine's metadata, and the scripts whose static variables may hold `suspects`.
static func _roots(suspects: Array, suite: String) -> Array:
	var roots: Array = [Engine.get_instance_id(), (Engine.get_main_loop() as SceneTree).root.get_instance_id()]
	var paths: Array = ProjectSettings.get_global_class_list().map(func(it: Dictionary) -> String: return it["path"])
	for path: String in paths + [suite]:
		if path.begins_with("res://") and ResourceLoader.has_cached(path):
			roots.append(load(path).get_instance_id())
	for id: int in suspects:
		_collect(instance_from_id(id).get_script(), roots, 0)
	return roots


static func _reachable(roots: Array) -> Dictionary:
	var seen: Dictionary = {}
	while roots:
		var id: int = roots.pop_back()
		if id not in seen:
			seen[id] = true
			roots.append_array(_held_by(id))
			var object: Object = instance_from_id(id)
			if object is Node:
				_collect((object as Node).get_children(), roots, 0)
			if object is Script:
				_collect([object.get_base_script(), object.get_script_constant_map().values()], roots, 0)
			elif object:
				_collect(object.get_script(), roots, 0)
	return seen


## The ids of what an object keeps alive through its metadata, its script's variables and its script's signals.
static func _held_by(id: int) -> Array:
	var held: Array = []
	var object: Object = instance_from_id(id)
	if object == null:
		return held
	for key: StringName in object.get_meta_list():
		_collect(object.get_meta(key), held, 0)
	var script: GDScript = object.get_script() as GDScript
	# The properties of a script itself are its static variables.
	var properties: Array = object.get_property_list() if object is GDScript else []
	if script:
		properties = script.get_script_property_list()
		for declared: Dictionary in script.get_script_signal_list():
			for connection: Dictionary in object.get_signal_connection_list(declared["name"]):
				_collect(connection["callable"], held, 0)
	for property: Dictionary in properties:
		var is_variable: bool = property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
		# A getter could have side effects.
		if is_variable and not object.has_method("@%s_getter" % property["name"]):
			_collect(object.get(property["name"]), held, 0)
	return held


static func _collect(value: Variant, ids: Array, depth: int) -> void:
	var parts: Array = []
	match typeof(value):
		TYPE_OBJECT:
			if is_instance_valid(value):
				ids.append((value as Object).get_instance_id())
		TYPE_ARRAY:
			parts = value
		TYPE_DICTIONARY:
			parts = value.keys() + value.values()
		TYPE_CALLABLE:
			if value.is_valid():
				parts = value.get_bound_arguments()
				# Unlike a method, a lambda keeps its object alive.
				if value.get_method() == LAMBDA:
					parts.append(value.get_object())
	if depth < DEEPEST:
		for part: Variant in parts:
			if typeof(part) >= TYPE_OBJECT:
				_collect(part, ids, depth + 1)


static func _describe_node(node: Node) -> Dictionary:
	var script: Script = node.get_script()
	return {
		"kind": "stray" if node.is_inside_tree() else "orphan",
		# The engine numbers the nodes that nobody named.
		"name": "" if node.name.begins_with("@") else str(node.name),
		"class": node.get_class(),
		"script": script.resource_path if script else "",
		"scene": node.scene_file_path,
		"descendants": node.find_children("*", "", true, false).size(),
	}


static func _describe_object(id: int, is_in_cycle: bool, inner_classes: Dictionary) -> Dictionary:
	var object: Object = instance_from_id(id)
	var leak: Dictionary = {"kind": "cycle" if is_in_cycle else "object", "class": object.get_class()}
	var script: Script = object.get_script()
	if script:
		leak.merge(inner_classes.get(script, {"name": str(script.get_global_name()), "script": script.resource_path}))
	return leak


## An inner class does not know its own name or file, but the script around it does.
static func _inner_classes(ids: Array) -> Dictionary:
	var found: Dictionary = {}
	for outer: Object in ids.map(instance_from_id):
		var constants: Dictionary = (outer as Script).get_script_constant_map() if outer is Script else {}
		for name: String in constants:
			if constants[name] is Script and constants[name].resource_path.is_empty():
				found[constants[name]] = {"name": name, "script": (outer as Script).resource_path}
	return found


static func _counted(leaks: Array) -> Array:
	var counts: Dictionary = {}
	for leak: Dictionary in leaks:
		counts[leak] = counts.get(leak, 0) + 1
	return counts.keys().map(func(leak: Dictionary) -> Dictionary: return leak.merged({"count": counts[leak]}))
