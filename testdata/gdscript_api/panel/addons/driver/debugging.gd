@tool
extends "user.gd"

const SUITE := "res://test/level.gd"


func _drive():
	# A port of this test's own. Holding the one before it shows that the panel follows the editor to the next.
	var rival := TCPServer.new()
	rival.listen(0, "127.0.0.1")
	EditorInterface.get_editor_settings().set_setting("network/debug/remote_port", rival.get_local_port())
	await _until(_is_listed.bind("test_sells"))
	await _run(_button("Run All").pressed.emit)
	await _look_at_details()
	await _filter()
	await _update_snapshots()
	await _debug()
	print("driver: rival called | ", rival.is_connection_available())


func _look_at_details():
	_row("test_names").select(0)
	print("driver: diff | ", _details().contains("- gate\n"), " ", _details().contains("+ door\n"))
	await _take_screenshot("diff")
	_row("test_looks").select(0)
	var pictures := panel.find_child("Details", true, false).find_children("*", "Button", true, false)
	print("driver: pictures | ", pictures.map(func(picture): return picture.text))


func _filter():
	var filter: LineEdit = panel.find_child("Filter", true, false)
	filter.text_changed.emit("LEVEL failed")
	print("driver: filtered | ", _rows().filter(func(row): return row.visible).map(func(row): return row.get_text(0)))
	await _run(filter.text_submitted.emit.bind(""))
	print("driver: shown | ", _count())
	filter.text_changed.emit("")


func _update_snapshots():
	const STORED := "res://test/__snapshots__/level/same.png"
	FileAccess.open(STORED, FileAccess.WRITE).store_string("outdated")
	_row("test_looks").select(0)
	await _run(tree.find_children("*", "PopupMenu", false, false)[-1].id_pressed.emit.bind(3))
	print("driver: updated | ", FileAccess.get_file_as_bytes(STORED).slice(1, 4).get_string_from_ascii())


func _debug():
	EditorInterface.set_main_screen_editor("Script")
	EditorInterface.edit_script(load(SUITE))
	await get_tree().create_timer(0.5).timeout
	var code: CodeEdit = EditorInterface.get_script_editor().get_current_editor().get_base_editor()
	var line := Array(code.text.split("\n")).find("\t\tassert(hp == 41)")
	code.set_caret_line(line)
	await _run(_button("Run at Cursor").pressed.emit)
	print("driver: cursor | ", _count())

	# Unsaved, and it moves the line.
	code.insert_line_at(line, "\t\thp += 0")
	code.set_line_as_breakpoint(line + 1, true)
	_button("Debug").pressed.emit()
	var debugger: Node = EditorInterface.get_base_control().find_children("*", "ScriptEditorDebugger", true, false)[0]
	var seen := []
	debugger.connect("stack_dump", func(stack): seen.append("%s:%d" % [stack[0]["file"], stack[0]["line"] - line]))
	debugger.connect("stack_frame_var", func(variable): seen.append(variable[0]))
	await _until(func(): return "hp" in seen)
	print("driver: stopped | ", seen[0])
	await _take_screenshot("breakpoint")
	await _run(panel.debugger.get_sessions()[0].send_message.bind("continue", []))
	var keep_open = load("res://addons/gdextest/editor/menu_item.gd").new(get_tree().root, "Keep Debug Server Open")
	print("driver: continued | ", _count(), " | ", keep_open.is_checked())

	# As from a terminal, where the command line names no breakpoint.
	seen.clear()
	var arguments := Array(panel.debugger.open().slice(0, 3))
	arguments += ["--project-root", ProjectSettings.globalize_path("res://"), SUITE + "::describe_hero/test_heals"]
	var terminal := OS.create_process(OS.get_environment("GDEXTEST_BIN"), arguments)
	await _until(func(): return "hp" in seen or not OS.is_process_running(terminal))
	print("driver: attached | ", seen.slice(0, 1))
	panel.debugger.get_sessions()[0].send_message("continue", [])
	await _until(func(): return not OS.is_process_running(terminal))


func _details():
	return panel.find_child("Details", true, false).find_children("*", "RichTextLabel", true, false)[0].get_parsed_text()
