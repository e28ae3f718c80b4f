extends RefCounted
## Starts the project's main scene as the engine would: after the autoloads are made, and before any of them is ready.

const SETTING: StringName = &"application/run/main_scene"


static func add_to(tree: SceneTree) -> void:
	var path: String = ProjectSettings.get_setting_with_override(SETTING)
	if path.is_empty():
		push_error("`main_scene` is on, but project.godot names no main scene (%s)" % SETTING)
		return
	var packed: PackedScene = load(path) as PackedScene
	var scene: Node = packed.instantiate() if packed else null
	if scene == null:
		push_error("the main scene %s does not load" % path)
		return
	if DisplayServer.get_name() == "headless":
		size_window(tree.root)
	tree.root.add_child(scene)
	tree.current_scene = scene


## A headless window is tiny. It would squeeze the controls, and ignore a pointer outside it.
static func size_window(root: Window) -> void:
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	root.size = Vector2i(width, height)
