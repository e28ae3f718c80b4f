@tool
extends Tree
## The Results tab: a row for each file, and below it one for each test.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

signal run_requested(targets: PackedStringArray, debugs: bool)
signal snapshot_update_requested(targets: PackedStringArray)
## The event that ended the selected test, or for a file its worst one. Empty if there is none.
signal selected_result_changed(result: Dictionary)

enum Column { NAME, STATUS, TIME }
enum MenuItem { RUN, OPEN, DEBUG, UPDATE_SNAPSHOTS }

const GdtScripts := preload("scripts.gd")
## From the worst to the best. A file shows the worst among its tests.
const STATUSES: Array[String] = ["error", "failed", "running", "passed", "pending", "skipped", ""]
const ICONS := {"error": &"StatusError", "failed": &"StatusError", "passed": &"StatusSuccess", "running": &"Play"}
const COLORS := {"error": &"error_color", "failed": &"error_color", "passed": &"success_color"}

var _files: Dictionary[String, TreeItem] = {}
var _tests: Dictionary[String, TreeItem] = {}
var _stale_files: Dictionary[TreeItem, bool] = {}
var _round_targets: PackedStringArray = []
var _files_in_round: Dictionary[String, bool] = {}
var _filter_words: PackedStringArray = []
var _selected_result: Dictionary = {}
var _menu := PopupMenu.new()


func _init() -> void:
	columns = Column.size()
	hide_root = true
	select_mode = SELECT_ROW
	allow_rmb_select = true
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for column: int in [Column.STATUS, Column.TIME]:
		set_column_expand(column, false)
		set_column_custom_minimum_width(column, int(70 * EditorInterface.get_editor_scale()))
	create_item()
	_menu.add_item("Run", MenuItem.RUN)
	_menu.add_item("Debug", MenuItem.DEBUG)
	_menu.add_item("Open", MenuItem.OPEN)
	_menu.add_item("Update Snapshots", MenuItem.UPDATE_SNAPSHOTS)
	_menu.id_pressed.connect(_on_menu_item)
	add_child(_menu)
	item_activated.connect(_on_menu_item.bind(MenuItem.OPEN))
	item_selected.connect(_update_selected_result)
	item_mouse_selected.connect(_on_clicked)


## Shows exactly the `listed` tests, and keeps the results of those that were there before.
func show_listing(listed: Array[Dictionary]) -> void:
	var ids := {}
	for test in listed:
		ids[test["id"]] = true
		_touch(_row(test).get_parent())
	for id: String in _tests.keys():
		var test: Dictionary = _tests[id].get_metadata(Column.NAME)
		# A failure outside any test, such as a suite that does not load, is never listed.
		var is_failed_setup: bool = test["name"].begins_with("(") and _tests[id].get_text(Column.STATUS) != ""
		if not ids.has(id) and not ids.has(_function_id(test)) and not is_failed_setup:
			_touch(_tests[id].get_parent())
			_tests[id].free()
			_tests.erase(id)
	_update_files()


## A round of a watch may run only some files, so each keeps its results until the round gets to it.
func begin_round(targets: PackedStringArray) -> void:
	_round_targets = targets
	_files_in_round.clear()
	clear_running()
	if _files.has(""):
		_clear(_files[""].get_children(), [])


func show_result(test: Dictionary, status: String, details: String) -> void:
	var row := _row(test)
	if not _files_in_round.has(test["file"]):
		_files_in_round[test["file"]] = true
		_clear(row.get_parent().get_children(), _round_targets)
	_paint(row, status, test.get("us", 0))
	row.set_tooltip_text(Column.NAME, details)
	if status != "running":
		row.set_meta(&"result", test)
	# A parametrised function is listed as one test, and reported as one for each case.
	var function := _function_id(test)
	if function != test["id"] and _tests.has(function):
		_tests[function].set_meta(&"has_cases", true)
		_paint(_tests[function], "", 0)


## Forgets the results of the tests that `targets` name, or of all if there are none.
func clear_results(targets: PackedStringArray) -> void:
	_clear(_tests.values(), targets)


func clear_running() -> void:
	for row in _rows_with(["running"]):
		_paint(row, "", 0)


func failed_targets() -> PackedStringArray:
	var targets := {}
	for row in _rows_with(["failed", "error"]):
		targets[_target(row)] = true
	return targets.keys()


## The target for the file of the selected row. Empty if there is none.
func selected_file() -> String:
	return _file_target(get_selected().get_metadata(Column.NAME)) if get_selected() else ""


func selected_target() -> String:
	return _target(get_selected()) if get_selected() else ""


## The test that `function` of the suite `file` is, or else the whole suite.
func target_of(file: String, function: String) -> String:
	var rows: Array = _files[file].get_children() if _files.has(file) else []
	for row: TreeItem in rows:
		var id := _function_id(row.get_metadata(Column.NAME))
		if id.ends_with("::" + function) or id.ends_with("/" + function):
			return id
	# It may be newer than the list.
	return "%s::%s" % [file, function] if function.get_file().begins_with("test_") else file


func shown_targets() -> PackedStringArray:
	var targets := {}
	for file: TreeItem in _files.values():
		var tests := file.get_children().filter(
			func(row: TreeItem) -> bool: return not row.get_meta(&"has_cases", false)
		)
		var shown := tests.filter(func(row: TreeItem) -> bool: return row.visible)
		for row: TreeItem in [file] if shown.size() == tests.size() else shown:
			targets[_target(row)] = true
	return targets.keys()


## Shows only the tests whose id or status has each word of `text`.
func filter_by(text: String) -> void:
	_filter_words = text.split(" ", false)
	for file: TreeItem in _files.values():
		_apply_filter(file)


## Unless a failure is selected already.
func select_first_failure() -> void:
	var failed := _rows_with(["failed", "error"]).filter(func(row: TreeItem) -> bool: return row.visible)
	if failed and get_selected() not in failed:
		set_block_signals(true)
		failed[0].select(Column.NAME)
		set_block_signals(false)
		scroll_to_item(failed[0])
		_update_selected_result()


func has_file(file: String) -> bool:
	return _files.has(file)


static func _function_id(test: Dictionary) -> String:
	var title: String = test["name"]
	return test["id"].trim_suffix(title) + title.get_slice("[", 0)


static func _duration(us: int) -> String:
	if us < 1000:
		return "%d µs" % us
	if us < 1000000:
		return "%d ms" % (us / 1000.0)
	return "%.1f s" % (us / 1000000.0)


static func _file_target(test: Dictionary) -> String:
	return test["file"] if test["language"] == "gdscript" or not test["path"] else test["path"]


## A result such as that of a suite that does not load is no test, so its whole file is the target.
func _target(row: TreeItem) -> String:
	var test: Dictionary = row.get_metadata(Column.NAME)
	var is_listed: bool = _tests.has(_function_id(test)) and _tests[_function_id(test)].has_meta(&"listed")
	return _function_id(test) if is_listed and row.get_parent() != get_root() else _file_target(test)


func _clear(rows: Array, targets: PackedStringArray) -> void:
	for row: TreeItem in rows:
		var test: Dictionary = row.get_metadata(Column.NAME)
		if targets.is_empty() or _function_id(test) in targets or _file_target(test) in targets:
			_paint(row, "", 0)


func _rows_with(statuses: Array) -> Array[TreeItem]:
	var rows: Array[TreeItem] = []
	rows.assign(_tests.values().filter(func(row: TreeItem) -> bool: return row.get_text(Column.STATUS) in statuses))
	return rows


func _row(test: Dictionary) -> TreeItem:
	var file: String = test["file"]
	if not _files.has(file):
		_files[file] = create_item()
		_files[file].set_text(Column.NAME, file if file else test["suite"])
		_files[file].set_metadata(Column.NAME, test.merged({"line": 1}, true))
	if not _tests.has(test["id"]):
		_tests[test["id"]] = create_item(_files[file])
	var row := _tests[test["id"]]
	row.set_text(Column.NAME, test["name"] if test["language"] == "gdscript" else test["id"])
	row.set_metadata(Column.NAME, test)
	if test["kind"] == "test":
		row.set_meta(&"listed", true)
	else:
		row.set_meta(&"has_cases", false)
	return row


func _paint(row: TreeItem, status: String, us: int) -> void:
	var theme_source := EditorInterface.get_editor_theme()
	row.set_text(Column.STATUS, status)
	row.set_icon(
		Column.NAME, theme_source.get_icon(ICONS.get(status, &"StatusWarning"), &"EditorIcons") if status else null
	)
	row.set_custom_color(Column.STATUS, theme_source.get_color(COLORS.get(status, &"warning_color"), &"Editor"))
	row.set_text(Column.TIME, _duration(us) if us else "")
	row.set_metadata(Column.TIME, us)
	if row.get_parent() != get_root():
		row.set_meta(&"result", {})
		_touch(row.get_parent())


func _touch(file: TreeItem) -> void:
	if _stale_files.is_empty():
		_update_files.call_deferred()
	_stale_files[file] = true


func _update_files() -> void:
	for file in _stale_files:
		var worst := STATUSES.size() - 1
		var us := 0
		for row in file.get_children():
			worst = mini(worst, STATUSES.find(row.get_text(Column.STATUS)))
			us += row.get_metadata(Column.TIME) if row.get_text(Column.TIME) else 0
		_paint(file, STATUSES[worst], us)
		_apply_filter(file)
	var touched := _stale_files.keys()
	_stale_files.clear()
	for file: TreeItem in touched:
		if file.get_child_count() == 0:
			_files.erase(file.get_metadata(Column.NAME)["file"])
			file.free()
	_update_selected_result()


func _apply_filter(file: TreeItem) -> void:
	var has_shown_test := false
	for row in file.get_children():
		var text: String = row.get_metadata(Column.NAME)["id"] + " " + row.get_text(Column.STATUS)
		row.visible = not row.get_meta(&"has_cases", false) and Array(_filter_words).all(text.containsn)
		has_shown_test = has_shown_test or row.visible
	file.visible = has_shown_test


func _update_selected_result() -> void:
	var row := get_selected()
	if row and row.get_parent() == get_root():
		var status := row.get_text(Column.STATUS)
		row = (
			row
			. get_children()
			. filter(func(it: TreeItem) -> bool: return it.get_text(Column.STATUS) == status)
			. pop_front()
		)
	var result: Dictionary = row.get_meta(&"result", {}) if row else {}
	if not is_same(result, _selected_result):
		_selected_result = result
		selected_result_changed.emit(result)


func _on_clicked(at: Vector2, button: int) -> void:
	if button == MOUSE_BUTTON_RIGHT:
		_menu.popup(Rect2i(Vector2i(get_screen_position() + at), Vector2i.ZERO))


func _on_menu_item(item: int) -> void:
	if get_selected() == null:
		return
	var test: Dictionary = get_selected().get_metadata(Column.NAME)
	if item == MenuItem.OPEN:
		GdtScripts.open(test["file"], test["line"], test["path"] if test["path"] else "")
	elif item == MenuItem.UPDATE_SNAPSHOTS:
		snapshot_update_requested.emit(PackedStringArray([selected_target()]))
	else:
		run_requested.emit(PackedStringArray([selected_target()]), item == MenuItem.DEBUG)
