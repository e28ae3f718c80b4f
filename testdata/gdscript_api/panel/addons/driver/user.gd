@tool
extends EditorPlugin
## What a person can do with the panel. A script that extends this one has the steps, in `_drive`.

const PATIENCE_MSEC := 120_000

var panel: Control
var tree: Tree


# The first scan may reload this script, which would cancel a coroutine.
func _process(_delta):
	var files := EditorInterface.get_resource_filesystem()
	if not files.is_scanning() and files.get_file_type("res://addons/driver/user.gd"):
		set_process(false)
		get_tree().create_timer(1).timeout.connect(_sit_down)


func _sit_down():
	panel = EditorInterface.get_base_control().find_child("Run All", true, false).get_parent().get_parent()
	tree = panel.find_child("Results", true, false)
	await call("_drive")
	get_tree().quit()


func _run_row(text):
	_row(text).select(0)
	await _run(tree.find_children("*", "PopupMenu", false, false)[-1].id_pressed.emit.bind(0))


func _toggle_watch():
	_button("Watch").button_pressed = not _button("Watch").button_pressed
	_button("Watch").pressed.emit()


# The editor closes the panel when it loads its layout, at a time of its own choosing.
func _is_listed(text):
	make_bottom_panel_item_visible(panel)
	return _row(text) != null


func _take_screenshot(title):
	if OS.has_environment("SCREENSHOTS"):
		await get_tree().create_timer(1).timeout
		get_viewport().get_texture().get_image().save_png(OS.get_environment("SCREENSHOTS") + "/%s.png" % title)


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
