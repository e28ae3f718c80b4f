@tool
extends RefCounted
## Counts the RIDs that a test leaves in the physics and rendering servers, which tell of them only as the engine ends.
##
## The low half of a RID is a slot, and a server fills freed slots before it takes new ones. So once enough RIDs have
## been made to fill every gap, the highest slot shows how many others there are.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "return_value_discarded")

const SLOT_MASK: int = 0xFFFFFFFF
## A server refuses to hold many more than this.
const MOST_PROBES: int = 100_000
const UNKNOWN: int = -1
## For each server: a function that makes a RID, a pattern for all that make the same kind, and the engine's classes
## whose objects own such RIDs.
const KINDS: Dictionary = {
	"PhysicsServer2D":
	[
		["area_create", "area_create", ["Area2D", "World2D"]],
		["body_create", "body_create", ["PhysicsBody2D", "TileMapLayer", "TileMap"]],
		["joint_create", "joint_create", ["Joint2D"]],
		["space_create", "space_create", ["World2D"]],
		["circle_shape_create", "*_shape_create", ["Shape2D"]],
	],
	"PhysicsServer3D":
	[
		["area_create", "area_create", ["Area3D", "World3D"]],
		["body_create", "body_create", ["PhysicsBody3D", "GridMap", "CSGShape3D"]],
		["joint_create", "joint_create", ["Joint3D", "PhysicalBone3D"]],
		["space_create", "space_create", ["World3D"]],
		["sphere_shape_create", "*_shape_create", ["Shape3D"]],
	],
	"RenderingServer":
	[
		["canvas_create", "canvas_create", ["CanvasLayer", "World2D", "Viewport"]],
		["canvas_item_create", "canvas_item_create", ["CanvasItem", "Viewport"]],
		["canvas_light_create", "canvas_light_create", ["Light2D"]],
		["camera_create", "camera_create", ["Camera3D"]],
		["scenario_create", "scenario_create", ["World3D"]],
		["instance_create", "instance_create*", ["Node3D"]],
		["mesh_create", "mesh_create*", ["Mesh", "Node3D", "Node2D"]],
		["multimesh_create", "multimesh_create", ["MultiMesh", "Node3D", "Node2D"]],
	],
}

var _kinds: Array[GdtKind] = []
## All RIDs share one rising number. This is what it was after the last count.
var _counted_at: int = 0


class GdtKind:
	var server: Object
	var maker: String
	var label: String
	var owners: Array
	var count: int = 0
	## The slots that have ever been taken, and so may be gaps now, are all below this one.
	var _span: int = 0

	func recount(births: int) -> void:
		var needed: int = _span + births + 1
		if count == UNKNOWN or needed > MOST_PROBES:
			count = UNKNOWN
			return
		var probes: Array[RID] = []
		for _probe: int in needed:
			probes.append(server.call(maker))
		count = (probes[-1].get_id() & SLOT_MASK) + 1 - needed
		_span = count
		# Backwards, which leaves the server's list of free slots as it was.
		for at: int in range(needed - 1, -1, -1):
			if probes[at].get_id() & SLOT_MASK != count + at:
				_span = maxi(_span, count + at + 1)
			server.free_rid(probes[at])


## `makers` are the names like `area_create` in the project's code. Other kinds are not worth the time.
func _init(makers: Array) -> void:
	for server: String in KINDS:
		if not Engine.has_singleton(server) or _frees_later(server):
			continue
		for row: Array in KINDS[server]:
			if makers.any(func(maker: String) -> bool: return maker.match(row[1])):
				var kind: GdtKind = GdtKind.new()
				kind.server = Engine.get_singleton(server)
				kind.maker = row[0]
				kind.label = "%s.%s" % [server, row[1].trim_suffix("*")]
				kind.owners = row[2]
				_kinds.append(kind)
	# The first body would make its world's space, which has an area.
	var root: Window = (Engine.get_main_loop() as SceneTree).root
	for world: Resource in [root.get("world_2d"), root.get("world_3d")]:
		if world:
			world.get("space")
	_recount()


func begin() -> void:
	_recount()


func were_made() -> bool:
	var now: int = rid_allocate_id()
	if now == _counted_at + 1:
		_counted_at = now
	return now != _counted_at


## `survivors` are the ids of the objects that the test made, and that still exist.
func leaks(survivors: Array) -> Array:
	var before: Array = _kinds.map(func(kind: GdtKind) -> int: return kind.count)
	_recount()
	var found: Array = []
	for at: int in _kinds.size():
		var kind: GdtKind = _kinds[at]
		if kind.count > before[at] and not survivors.any(_is_any_of.bind(kind.owners)):
			found.append({"kind": "rid", "class": kind.label, "count": kind.count - before[at]})
	return found


func _recount() -> void:
	if were_made():
		var births: int = rid_allocate_id() - _counted_at
		for kind: GdtKind in _kinds:
			kind.recount(births)
		_counted_at = rid_allocate_id()


func _is_any_of(id: int, classes: Array) -> bool:
	var object: Object = instance_from_id(id)
	return object != null and classes.any(func(name: String) -> bool: return object.is_class(name))


## A server on a thread of its own only queues the call.
func _frees_later(server: String) -> bool:
	if server == "RenderingServer":
		return not RenderingServer.is_on_render_thread()
	return ProjectSettings.get_setting("physics/%s/run_on_separate_thread" % server.right(2).to_lower(), false)
