extends RefCounted
## A headless window is tiny. It would squeeze the controls, and ignore a pointer outside it.


static func give_project_size(root: Window) -> void:
	var width: int = ProjectSettings.get_setting("display/window/size/viewport_width")
	var height: int = ProjectSettings.get_setting("display/window/size/viewport_height")
	root.size = Vector2i(width, height)
