extends RefCounted
## The container that `test_world()` gives a test.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")

var root: Node


class GdtActor:
	var instance: Node

	func at(position: Vector2) -> GdtActor:
		return _place(position)

	func at3d(position: Vector3) -> GdtActor:
		return _place(position)

	func _place(position: Variant) -> GdtActor:
		if typeof(instance.get(&"position")) == typeof(position):
			instance.set(&"position", position)
		else:
			Run.check(false, "", "%s cannot be placed at %s", [instance, position])
		return self


func _init(container: Node) -> void:
	root = container


## `node_class` is an engine class, a script or a scene.
func spawn(node_class: Variant) -> GdtActor:
	var actor := GdtActor.new()
	actor.instance = node_class.instantiate() if node_class is PackedScene else node_class.new()
	root.add_child(actor.instance)
	return actor


func physics_frames(n := 1) -> Signal:
	return Run.module(&"wait").physics_frames(n)


func process_frames(n := 1) -> Signal:
	return Run.module(&"wait").process_frames(n)


## Resumes when the spawned nodes are ready and their deferred calls have run.
func ready() -> Signal:
	return process_frames(1)
