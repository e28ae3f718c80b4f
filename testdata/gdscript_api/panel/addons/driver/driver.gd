@tool
extends EditorPlugin

const PATIENCE_MSEC := 120_000

var panel: Control
var tree: Tree


# The first scan may reload this script, which would cancel a coroutine.
func _process(_delta):
	var files := EditorInterface.get_resource_filesystem()
	if not files.is_scanning() and files.get_file_type("res://test/shop.gd"):
		set_process(false)
		get_tree().create_timer(1).timeout.connect(_drive)


func _drive():
	panel = EditorInterface.get_base_control().find_child("Run All", true, false).get_parent().get_parent()
	tree = panel.find_child("Results", true, false)
	await _until(_is_listed)
	_say("listed")
	await _run(_button("Run All").pressed.emit)
	_say("all")
	await _take_screenshots()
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
	get_tree().quit()


# The editor closes the panel when it loads its layout, at a time of its own choosing.
func _is_listed():
	make_bottom_panel_item_visible(panel)
	return _row("test_sells") != null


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
	_row("test_weight[heavy]").select(0)
	await _run(tree.find_children("*", "PopupMenu", false, false)[-1].id_pressed.emit.bind(0))
	_say("row")
	print("driver: output | ", "$ " in _output(), " ", "inventory.gd:9" in _output())


func _watch():
	await _run(_button("Run All").pressed.emit)
	_button("Watch").button_pressed = true
	await _run(_add_suite.bind("added", "assert_true(true)"))
	_say("watched")
	_button("Watch").button_pressed = false


func _kill():
	_add_suite("endless", "await wait_seconds(600)")
	await _until(func(): return _row("test_endless") != null)
	_button("Run All").pressed.emit()
	await _until(func(): return _row("test_endless").get_text(1) == "running")
	_button("Kill").pressed.emit()
	await _until(func(): return _button("Kill").disabled)
	print("driver: killed | ", _count().get_slice(":", 0), " | ", _row("test_endless").get_text(1) == "running")


func _take_screenshots():
	if not OS.has_environment("SCREENSHOTS"):
		return
	for tab in [1, 0]:
		tree.get_parent().current_tab = tab
		await get_tree().create_timer(1).timeout
		get_viewport().get_texture().get_image().save_png(OS.get_environment("SCREENSHOTS") + "/%d.png" % tab)


func _add_suite(title, body):
	var source := "extends GdTest\nfunc test_%s():\n\t%s\n" % [title, body]
	FileAccess.open("res://test/%s.gd" % title, FileAccess.WRITE).store_string(source)
	EditorInterface.get_resource_filesystem().scan()


func _run(trigger):
	trigger.call()
	await _until(func(): return not _button("Kill").disabled)
	await _until(func(): return _button("Kill").disabled)
	await get_tree().process_frame


func _until(condition):
	var origin = get_stack()[1]
	var deadline := Time.get_ticks_msec() + PATIENCE_MSEC
	while not condition.call():
		await get_tree().process_frame
		if Time.get_ticks_msec() > deadline:
			print("driver: gave up at ", origin, "\n", _output() if panel else "")
			OS.kill(OS.get_process_id())


func _say(step):
	var rows = _rows().map(func(row): return (row.get_text(0) + " " + row.get_text(1)).strip_edges())
	print("driver: %s | %s | %s" % [step, _count(), ", ".join(rows)])


func _rows():
	var rows := []
	for file in tree.get_root().get_children():
		rows += [file] + file.get_children().filter(func(row): return row.visible)
	return rows


func _row(text):
	return _rows().filter(func(row): return row.get_text(0) == text).pop_front()


func _button(label):
	return panel.find_child(label, true, false)


func _count():
	return panel.find_child("Count", true, false).text


func _output():
	return panel.find_child("Output", true, false).get_parsed_text()
