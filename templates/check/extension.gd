extends "provider.gd"
## Makes and frees the classes of the project's extensions, and describes them to the tool.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded")

const GdtBindings = preload("bindings.gd")

## A cache or a pool stops growing within this many instances. A leak does not.
const ROUNDS: int = 8
const NO_VALUE: int = PROPERTY_USAGE_CATEGORY | PROPERTY_USAGE_GROUP | PROPERTY_USAGE_SUBGROUP

var _class: StringName
var _rounds: int
## Objects and bytes: in use before the last round, and the least that any round has left behind.
var _in_use: Vector2i
var _least_left: Vector2i


func list() -> String:
	var items: Array = _options["items"].duplicate()
	for type: String in GdtBindings.extension_classes():
		var item: Dictionary = {"key": "make " + type, "suite": type, "name": "instance", "isolation": "suite"}
		if GdtBindings.is_for_editor(type):
			item["skip"] = "only the editor can make it"
		elif not ClassDB.can_instantiate(type):
			continue
		items.append(item)
	return JSON.stringify(items)


## The key is a verb and a class. It is empty if the tool checks the item by itself.
func start(key: String) -> bool:
	var type: String = key.get_slice(" ", 1)
	match key.get_slice(" ", 0):
		"describe_all":
			_observe(Array(GdtBindings.extension_classes()).map(GdtBindings.describe))
		"describe":
			_observe(GdtBindings.describe_with_inherited(type) if ClassDB.class_exists(type) else null)
		"make":
			return _begin_rounds(type)
	return false


## Looks for a leak with a physics frame between instances, since the engine frees some parts only in one.
func poll(tick: String) -> bool:
	if tick != "physics":
		return true
	var in_use: Vector2i = _count()
	if _rounds > 0:
		_least_left = _least_left.min(in_use - _in_use)
	_in_use = in_use
	_rounds += 1
	# The worker keeps each warning, which would pass for leaked memory.
	if _worker.error_count() > 0:
		_least_left.y = 0
	if _least_left.x <= 0 and _least_left.y <= 0:
		return false
	if _rounds <= ROUNDS:
		return _make_and_free()
	var left: String = "%d bytes" % _least_left.y
	if _least_left.x > 0:
		left = "1 object" if _least_left.x == 1 else "%d objects" % _least_left.x
	_fail("each %s that is made and freed leaks %s" % [_class, left])
	return false


func _observe(data: Variant) -> void:
	_worker.report({"fact": "observation", "data": data})


func _begin_rounds(type: StringName) -> bool:
	_class = type
	for singleton_name: String in Engine.get_singleton_list():
		var singleton: Object = Engine.get_singleton(singleton_name) if Engine.has_singleton(singleton_name) else null
		# A singleton's class may well refuse a second instance.
		if singleton != null and singleton.is_class(type):
			_write_back(singleton)
			return false
	# The first instance may set up what all of them share.
	if not _make_and_free():
		return false
	var before: Vector2i = _count()
	var is_sound: bool = _make_and_free()
	var has_grown: bool = _count() != before
	_rounds = 0
	_least_left = Vector2i.MAX
	return is_sound and has_grown


## False if that raised an error.
func _make_and_free() -> bool:
	var object: Object = ClassDB.instantiate(_class)
	if object == null:
		_fail("the engine cannot make a " + _class)
		return false
	_write_back(object)
	if is_instance_valid(object) and object is not RefCounted:
		object.free()
	object = null
	return not _has_errors()


func _write_back(object: Object) -> void:
	var of_engine: Array = GdtBindings.names(ClassDB.class_get_property_list(GdtBindings.engine_base(_class)))
	var declared: Array = GdtBindings.names(ClassDB.class_get_property_list(_class))
	for property: Dictionary in object.get_property_list():
		var name: String = property["name"]
		if property["usage"] & NO_VALUE or name in of_engine or name == "script":
			continue
		var errors_before: int = _worker.error_count()
		var value: Variant = object.get(name)
		var is_writable: bool = not property["usage"] & PROPERTY_USAGE_READ_ONLY
		if name in declared:
			is_writable = GdtBindings.has_accessors(_class, name)
		if is_writable:
			object.set(name, value)
		if _has_errors(errors_before):
			var message: String = "the error came when `%s` was read and written back" % name
			_worker.report({"fact": "note", "message": message})


func _count() -> Vector2i:
	return Vector2i(int(Performance.get_monitor(Performance.OBJECT_COUNT)), OS.get_static_memory_usage())
