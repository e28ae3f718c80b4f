@tool
extends EditorPlugin

@warning_ignore_start("return_value_discarded", "inferred_declaration", "unsafe_method_access")

const GdtPanel := preload("panel.gd")

var _panel: GdtPanel
var _script_menu: GdtScriptMenu


## Adds to the menu that a right click opens in a suite's code.
class GdtScriptMenu:
	extends EditorContextMenuPlugin

	var commands: Dictionary[String, Callable]
	var applies: Callable

	func _popup_menu(_paths: PackedStringArray) -> void:
		if applies.call():
			for title in commands:
				add_context_menu_item(title, commands[title].unbind(1))


func _enter_tree() -> void:
	_panel = GdtPanel.new()
	add_control_to_bottom_panel(_panel, "Tests")
	add_debugger_plugin(_panel.debugger)
	_panel.attention_wanted.connect(make_bottom_panel_item_visible.bind(_panel))
	resource_saved.connect(_panel.on_files_changed.unbind(1))
	scene_saved.connect(_panel.on_files_changed.unbind(1))
	EditorInterface.get_resource_filesystem().filesystem_changed.connect(_panel.on_files_changed)

	_script_menu = GdtScriptMenu.new()
	_script_menu.applies = _panel.is_suite_open
	_script_menu.commands = {
		"Run Test at Cursor": _panel.run_at_cursor.bind(false), "Debug Test at Cursor": _panel.run_at_cursor.bind(true)
	}
	add_context_menu_plugin(EditorContextMenuPlugin.CONTEXT_SLOT_SCRIPT_EDITOR_CODE, _script_menu)
	for title in _script_menu.commands:
		EditorInterface.get_command_palette().add_command(title, _palette_key(title), _script_menu.commands[title])


func _exit_tree() -> void:
	for title in _script_menu.commands:
		EditorInterface.get_command_palette().remove_command(_palette_key(title))
	remove_context_menu_plugin(_script_menu)
	_panel.debugger.close()
	remove_debugger_plugin(_panel.debugger)
	remove_control_from_bottom_panel(_panel)
	_panel.free()


static func _palette_key(title: String) -> String:
	return "gdextest/" + title.to_snake_case()
