extends RefCounted
## Starts a scene as the game would: as the tree's current scene, which a scene change replaces.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")


## `source` is a packed scene, its path, or null for the scene that is running.
static func root_of(source: Variant) -> Node:
	if typeof(source) == TYPE_NIL:
		return Run.tree().current_scene
	var packed: PackedScene = load(source) if source is String else source
	return packed.instantiate() if packed else null


static func enter(scene: Node) -> void:
	var tree := Run.tree()
	Run.on_end(_give_back.bind(weakref(tree.current_scene)))
	Run.own(scene)
	# The tree takes only a child of its root, and the scene's nodes may ask for it as soon as they enter.
	scene.tree_entered.connect(tree.set_current_scene.bind(scene), CONNECT_ONE_SHOT)
	tree.root.add_child(scene)


static func _give_back(earlier: WeakRef) -> void:
	var scene: Node = earlier.get_ref()
	if Run.tree().current_scene == null and scene and scene.get_parent() == Run.tree().root:
		Run.tree().current_scene = scene
