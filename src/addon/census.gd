@tool
extends RefCounted
## Counts the objects that one test leaves behind.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access")

## An instance id holds a slot in its low bits, and above them a number that rises with each new object.
const SLOT_BITS: int = 24
const BIRTH_MASK: int = (1 << 39) - 1

var _before: Vector3i
var _began: int
var _excused: Vector3i


func begin() -> void:
	_excused = Vector3i.ZERO
	_began = _birth(RefCounted.new())
	_before = _count()


func excuse(objects: int, resources: int) -> void:
	_excused += Vector3i(0, objects, resources)


## Orphan nodes, objects other than cached resources, and cached resources.
func growth() -> Vector3i:
	return _count() - _before - _excused


## The same, without the physics spaces that the engine makes for the first body of each kind.
func leaks(root: Viewport) -> Vector3i:
	var left: Vector3i = growth()
	var ended: int = _birth(RefCounted.new())
	for kind: String in ["2d", "3d"]:
		var world: Resource = root.get("world_" + kind)
		if left.y > 0 and world != null and not ProjectSettings.get_setting("physics/%s/run_on_separate_thread" % kind):
			var space: Object = world.get("direct_space_state")
			if space != null and _birth(space) > _began and _birth(space) < ended:
				left.y -= 1
	return left


func _birth(object: Object) -> int:
	return (object.get_instance_id() >> SLOT_BITS) & BIRTH_MASK


func _count() -> Vector3i:
	var orphans: int = int(Performance.get_monitor(Performance.OBJECT_ORPHAN_NODE_COUNT))
	var resources: int = int(Performance.get_monitor(Performance.OBJECT_RESOURCE_COUNT))
	var objects: int = int(Performance.get_monitor(Performance.OBJECT_COUNT))
	return Vector3i(orphans, objects - resources, resources)
