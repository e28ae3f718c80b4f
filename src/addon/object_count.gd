@tool
extends RefCounted
## Notices that a test may have left something behind. What that is, only leaks.gd finds out, which costs more.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "return_value_discarded")

const GdtSupportLibrary = preload("support_library.gd")

## An instance id holds a slot in its low bits, and above them a number that rises with each new object.
const SLOT_BITS: int = 24
const BIRTH_MASK: int = (1 << 39) - 1

var _library: GdtSupportLibrary
## A birth number from just before the running test.
var _began: int
var _objects: int
var _orphans: int
var _has_more_objects: bool
var _leaks: GDScript
## Null unless the project's code makes RIDs.
var _rids: RefCounted


func _init(library: GdtSupportLibrary, rid_makers: Array) -> void:
	_library = library
	if rid_makers:
		_rids = _load("rids.gd").new(rid_makers)


## The number in an instance id that rises with each new object.
static func birth(id: int) -> int:
	return (id >> SLOT_BITS) & BIRTH_MASK


func begin() -> void:
	if _rids:
		_rids.begin()
	_began = birth(RefCounted.new().get_instance_id())
	_objects = _count(Performance.OBJECT_COUNT)
	_orphans = _count(Performance.OBJECT_ORPHAN_NODE_COUNT)


## Call before the worker waits for the test's nodes to be freed, since each wait is an object too.
func end() -> void:
	_has_more_objects = _count(Performance.OBJECT_COUNT) > _objects


func has_changed() -> bool:
	return _count(Performance.OBJECT_COUNT) != _objects or has_orphans() or _rids != null and _rids.were_made()


func has_orphans() -> bool:
	return _count(Performance.OBJECT_ORPHAN_NODE_COUNT) != _orphans


## For the `leaks` fact. `strays` are nodes that the test left in the tree.
func leaks(suite: String, strays: Array, skips_objects: bool) -> Array:
	if not has_changed():
		return []
	var is_new: Callable = func(id: int) -> bool: return birth(id) > _began
	var orphans: Array = Node.get_orphan_node_ids().filter(is_new) if has_orphans() else []
	orphans.sort()
	var listed: Variant = _library.objects_born_after(_began)
	var survivors: Array = orphans if listed == null else listed
	survivors.sort()
	if _leaks == null:
		_leaks = _load("leaks.gd")
	_leaks.keep_unreferenced(survivors)
	var found: Array = _leaks.of_nodes(orphans, strays)
	if not skips_objects:
		found += _leaks.of_objects(survivors, suite)
	# A RID may belong to a new object, so it is only known to be lost if all of those are known.
	if _rids and (listed != null or not _has_more_objects):
		found += _rids.leaks(survivors)
	return found


func _count(monitor: Performance.Monitor) -> int:
	return int(Performance.get_monitor(monitor))


func _load(file: String) -> GDScript:
	return load((GdtSupportLibrary as GDScript).resource_path.get_base_dir().path_join(file))
