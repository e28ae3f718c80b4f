@tool
extends RefCounted
## An item in one of the editor's own menus, for what the editor offers to people but not to plugins.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

var _menu: PopupMenu
var _index := -1


## `shortcut_name` is the item's English text, whichever language the editor speaks.
func _init(below: Node, shortcut_name: String) -> void:
	for menu: PopupMenu in below.find_children("*", "PopupMenu", true, false):
		for index in menu.item_count:
			if menu.get_item_shortcut(index) and menu.get_item_shortcut(index).resource_name == shortcut_name:
				_menu = menu
				_index = index
				return


func exists() -> bool:
	return is_instance_valid(_menu)


func press() -> void:
	if exists():
		_menu.id_pressed.emit(_menu.get_item_id(_index))


func is_checked() -> bool:
	return exists() and _menu.is_item_checked(_index)


func set_checked(checked: bool) -> void:
	if checked != is_checked():
		press()
