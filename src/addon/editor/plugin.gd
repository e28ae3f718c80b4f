@tool
extends EditorPlugin

@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtPanel := preload("panel.gd")

var _panel: GdtPanel


func _enter_tree() -> void:
	_panel = GdtPanel.new()
	add_control_to_bottom_panel(_panel, "Tests")
	resource_saved.connect(_panel.on_files_changed.unbind(1))
	scene_saved.connect(_panel.on_files_changed.unbind(1))
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_panel.on_files_changed)


func _exit_tree() -> void:
	remove_control_from_bottom_panel(_panel)
	_panel.free()
