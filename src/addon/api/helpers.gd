extends "doubles.gd"
## Nodes, scenes, folders and settings that last for one test, or for the suite when made in `before_all`.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const _GDT_WORLD := preload("world.gd")
const _GDT_SCENE_RUNNER := preload("../scene_runner.gd")


## Returns `obj`, which is freed or released when the test ends.
static func autoref(obj: Object) -> Object:
	return _GDT_RUN.own(obj)


## Like [method autoref], but takes any value.
static func autofree(obj: Variant) -> Variant:
	return _GDT_RUN.own(obj)


## Returns `node`, which is in the tree until the test ends.
static func add_child_autofree(node: Node) -> Node:
	_GDT_RUN.own(node)
	_GDT_RUN.tree().root.add_child(node)
	return node


static func instantiate_scene(packed: PackedScene) -> Node:
	return add_child_autofree(packed.instantiate())


## `scene` is a packed scene or its path, and becomes the current scene. Without one, the runner drives the main scene.
static func scene_runner(scene: Variant = null) -> _GDT_SCENE_RUNNER:
	var root: Node = _GDT_RUN.module(&"scene_flow").root_of(scene)
	return _GDT_SCENE_RUNNER.new(root)


## The running `EditorPlugin` of `res://addons/<folder>`, in a suite that has `## @host editor`.
static func find_editor_plugin(folder: String) -> Node:
	return _GDT_RUN.module(&"editor_plugins").find(folder)


## This test's container for spawned nodes.
static func test_world() -> _GDT_WORLD:
	if not _GDT_RUN.state.has("world"):
		_GDT_RUN.state["world"] = _GDT_WORLD.new(add_child_autofree(Node.new()))
	return _GDT_RUN.state["world"]


## Calls `_process` and `_physics_process` on `node` and its descendants, with no frame passing.
static func simulate_steps(node: Node, frames: int, delta: float) -> void:
	_GDT_RUN.module(&"stepping").simulate(node, frames, delta)


## Makes a physics step last `s` seconds, as nearly as a whole tick rate allows.
static func set_physics_delta(s: float) -> void:
	_GDT_RUN.module(&"stepping").set_physics_delta(s)


static func reset_physics_delta() -> void:
	_GDT_RUN.module(&"stepping").reset_physics_delta()


## The absolute path of an empty folder that no other engine uses.
static func create_temp_dir(name: String) -> String:
	return _GDT_RUN.module(&"files").create_temp_dir(name)


static func delete_temp_dir(name: String) -> void:
	_GDT_RUN.module(&"files").delete_temp_dir(name)


## How many bytes of static memory the engine has gained since the test began.
static func current_heap_delta() -> int:
	return OS.get_static_memory_usage() - _GDT_RUN.heap_at_start
