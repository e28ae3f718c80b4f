@tool
extends RefCounted
## What the panel needs of the script editor.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtMenuItem := preload("menu_item.gd")


## The `res://` path of the script that is being edited, or "".
static func open_path() -> String:
	var script := EditorInterface.get_script_editor().get_current_script()
	return script.resource_path if script else ""


## Changes whenever the cursor moves to another line.
static func cursor() -> String:
	return "%s:%d" % [open_path(), _code().get_caret_line()] if _code() else ""


## The function that holds the cursor, such as `test_jump` or `describe_walls/test_height`. Empty outside one.
static func function_at_cursor() -> String:
	var code := _code()
	if code == null:
		return ""
	var header := RegEx.create_from_string(r"(*UCP)^\s*(?:@\w+\s+|static\s+)*(func|class)\s+(\w+)")
	var names: Array[String] = []
	var has_function := false
	var indent := 1 << 30
	for line in range(code.get_caret_line(), -1, -1):
		var found := header.search(code.get_line(line))
		if found and code.get_indent_level(line) < indent and code.is_in_string(line) == -1:
			indent = code.get_indent_level(line)
			# Of functions within each other, only the outermost can be a test.
			if found.get_string(1) == "func":
				names.clear()
				has_function = true
			names.push_front(found.get_string(2))
	return "/".join(names) if has_function else ""


## Saves the scripts, if the editor's settings do so before the game runs.
static func save_before_running() -> void:
	var editor := EditorInterface.get_script_editor()
	var is_unsaved := func(tab: ScriptEditorBase) -> bool:
		var code := tab.get_base_editor() as TextEdit
		return code and code.get_version() != code.get_saved_version()
	var is_wanted: bool = EditorInterface.get_editor_settings().get_setting("run/auto_save/save_before_running")
	if is_wanted and editor.get_open_script_editors().any(is_unsaved):
		GdtMenuItem.new(editor, "Save All").press()


## A script opens in the script editor, and any other file in the system's program for it.
static func open(file: String, line: int, absolute_path: String) -> void:
	if file.begins_with("res://") and ResourceLoader.exists(file, "Script"):
		EditorInterface.set_main_screen_editor("Script")
		EditorInterface.edit_script(load(file), maxi(line, 1))
	elif FileAccess.file_exists(absolute_path):
		OS.shell_open(absolute_path)


static func _code() -> CodeEdit:
	var tab := EditorInterface.get_script_editor().get_current_editor()
	return tab.get_base_editor() as CodeEdit if tab else null
