@tool
extends "user.gd"


func _drive():
	await _until(_is_listed.bind("test_sells"))
	_say("listed")
	await _run(_button("Run All").pressed.emit)
	_say("all")
	await _take_screenshot("all")
	await _run(_button("Re-run Failed").pressed.emit)
	_say("failed")
	await _use_rows()
	await _watch()
	await _kill()
	OS.set_environment("GDEXTEST_BIN", "/no/such/gdextest")
	_button("Clear Output").pressed.emit()
	_button("Run All").pressed.emit()
	await _until(func(): return "Cannot start" in _output())
	print("driver: missing program | ", _count(), " | ", "passed" in _output())
	_look_for_the_program()


func _use_rows():
	_row("test_counts_items").select(0)
	tree.item_activated.emit()
	var editor := EditorInterface.get_script_editor()
	await _until(func(): return editor.get_current_editor() != null)
	await _until(func(): return editor.get_current_editor().get_base_editor().get_caret_line() > 0)
	var code: CodeEdit = editor.get_current_editor().get_base_editor()
	print("driver: opened | ", code.get_line(code.get_caret_line()))
	await _run(_button("Run File").pressed.emit)
	_say("file")
	await _run_row("test_weight[heavy]")
	_say("row")
	print("driver: output | ", "$ " in _output(), " ", "inventory.gd:9" in _output())


func _watch():
	await _run(_button("Run All").pressed.emit)
	await _run(_toggle_watch)
	await _run(_add_suite.bind("added", "does not parse"))
	await _run(_add_suite.bind("added", "assert_true(true)"))
	await _until(func(): return _rows().filter(func(row): return row.get_text(0).begins_with("(")).is_empty())
	_say("watched")
	_toggle_watch()


func _kill():
	_add_suite("endless", "await wait_seconds(600)")
	await _until(func(): return _row("test_endless") != null)
	_button("Run All").pressed.emit()
	await _until(func(): return _row("test_endless").get_text(1) == "running")
	_button("Kill").pressed.emit()
	await _until(func(): return _button("Kill").disabled)
	print("driver: killed | ", _count().get_slice(":", 0), " | ", _row("test_endless").get_text(1) == "running")


# Each new copy is nearer than the last.
func _look_for_the_program():
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	var binary = load("res://addons/gdextest/editor/binary.gd")
	OS.unset_environment("GDEXTEST_BIN")
	OS.set_environment("HOME", project + "/home")
	OS.set_environment("PATH", project + "/on path")
	binary.add_cargo_to_path()
	var found := [binary.find(project)]
	for folder in ["home/.cargo/bin", "on path", "extern/gdextest", "bin"]:
		DirAccess.make_dir_recursive_absolute(project.path_join(folder))
		FileAccess.open(project.path_join(folder + "/gdextest"), FileAccess.WRITE)
		found.append(binary.find(project).trim_prefix(project).get_base_dir())
	print("driver: found | ", ", ".join(found))


func _add_suite(title, body):
	var source := "extends GdTest\nfunc test_%s():\n\t%s\n" % [title, body]
	FileAccess.open("res://test/%s.gd" % title, FileAccess.WRITE).store_string(source)
	EditorInterface.get_resource_filesystem().scan()


func _say(step):
	var rows = _rows().map(func(row): return (row.get_text(0) + " " + row.get_text(1)).strip_edges())
	print("driver: %s | %s | %s" % [step, _count(), ", ".join(rows)])
