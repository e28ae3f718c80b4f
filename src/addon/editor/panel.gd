@tool
extends VBoxContainer
## The bottom panel: its buttons, its two tabs, and the runs behind them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## The panel has something to show, and may be hidden.
signal attention_wanted

const GdtDebugger := preload("debugger.gd")
const GdtDetails := preload("details.gd")
const GdtScripts := preload("scripts.gd")
const Invocation := preload("invocation.gd")
const ResultsTree := preload("results_tree.gd")
const LISTING_DELAY_SECONDS := 1.5
const VERDICTS := {0: "Passed", 1: "Failed", 4: "No test matched", 130: "Stopped"}
const STATUS_OF := {
	"test_start": "running",
	"test_pass": "passed",
	"test_fail": "failed",
	"test_error": "error",
	"test_pending": "pending",
	"test_skip": "skipped",
}

var debugger := GdtDebugger.new()
var _run := Invocation.new()
var _listing := Invocation.new()
var _results := ResultsTree.new()
var _details := GdtDetails.new()
var _filter := LineEdit.new()
var _output := RichTextLabel.new()
var _count := Label.new()
var _tabs := TabContainer.new()
var _after_change := Timer.new()
var _buttons: Dictionary[String, Button] = {}
var _listed: Array[Dictionary] = []
var _counts: Dictionary[String, int] = {}
var _warnings: PackedStringArray = []
var _last_targets: PackedStringArray = []
var _is_listing_stale := true
## Tests are being built or run. A watch is also alive between its rounds.
var _is_busy := false
var _is_watching := false
## The tool waits for the next run, and keeps its engines for it.
var _takes_requests := false
## The last targets run as soon as the running call has ended.
var _is_run_due := false
var _is_debugging := false
## The run that is due stores what it finds. No later one does.
var _updates_snapshots := false
## Where the script editor's cursor was when the user last clicked a row.
var _cursor_at_selection := ""


func _init() -> void:
	name = "Tests"
	custom_minimum_size.y = 240 * EditorInterface.get_editor_scale()
	_build_toolbar()
	_results.name = "Results"
	_output.name = "Output"
	_output.scroll_following = true
	_output.selection_enabled = true
	_output.context_menu_enabled = true
	_tabs.size_flags_vertical = SIZE_EXPAND_FILL
	_results.size_flags_horizontal = SIZE_EXPAND_FILL
	var split := HSplitContainer.new()
	split.add_child(_results)
	split.add_child(_details)
	_tabs.add_child(split)
	_tabs.set_tab_title(0, "Results")
	_tabs.add_child(_output)
	_after_change.one_shot = true
	for child: Node in [_tabs, _run, _listing, _after_change]:
		add_child(child)
	_results.run_requested.connect(_start)
	_results.snapshot_update_requested.connect(_start.bind(false, true))
	_results.selected_result_changed.connect(_details.show_result)
	_results.item_selected.connect(func() -> void: _cursor_at_selection = GdtScripts.cursor())
	_details.show_result({})
	_run.event_received.connect(_on_event)
	_run.line_printed.connect(_print)
	_run.ended.connect(_on_run_ended)
	_listing.event_received.connect(_on_listed)
	_listing.line_printed.connect(_print)
	_listing.ended.connect(_on_listing_ended)
	_after_change.timeout.connect(_on_changes_settled)
	# Deferred, because the panel is visible for a moment while the editor adds it.
	visibility_changed.connect(_catch_up, CONNECT_DEFERRED)
	_update_buttons()


func on_files_changed() -> void:
	_after_change.start(LISTING_DELAY_SECONDS)


func is_suite_open() -> bool:
	var script := EditorInterface.get_script_editor().get_current_script()
	return script and (_results.has_file(script.resource_path) or "\nfunc test_" in script.source_code)


## Outside a test's function, the whole suite runs.
func run_at_cursor(debugs: bool) -> void:
	attention_wanted.emit()
	if is_suite_open():
		_start([_results.target_of(GdtScripts.open_path(), GdtScripts.function_at_cursor())], debugs)
	else:
		_show_problem("Put the cursor in a test")


func _build_toolbar() -> void:
	var toolbar := HFlowContainer.new()
	var actions := {
		"Run All": _start.bind(PackedStringArray()),
		"Run File": _run_file,
		"Run at Cursor": run_at_cursor.bind(false),
		"Debug": _debug,
		"Re-run Failed": func() -> void: _start(_results.failed_targets()),
		"Kill": _kill,
		"Watch": _on_watch_toggled,
		"Clear Output": _output.clear,
	}
	for label: String in actions:
		var button: Button = CheckButton.new() if label == "Watch" else Button.new()
		button.name = label
		button.text = label
		button.pressed.connect(actions[label])
		toolbar.add_child(button)
		_buttons[label] = button
	_buttons["Watch"].tooltip_text = "Repeat the last run whenever a source file changes"
	_buttons["Debug"].tooltip_text = "Debug the selected row, or the test at the cursor if that has moved since"
	_filter.name = "Filter"
	_filter.placeholder_text = "Filter"
	_filter.tooltip_text = "Show the tests whose id or status has all these words. Enter runs them"
	_filter.clear_button_enabled = true
	_filter.custom_minimum_size.x = 140 * EditorInterface.get_editor_scale()
	_filter.text_changed.connect(_results.filter_by)
	_filter.text_submitted.connect(_run_shown.unbind(1))
	toolbar.add_child(_filter)
	_count.name = "Count"
	_count.text_overrun_behavior = TextServer.OVERRUN_TRIM_ELLIPSIS
	_count.custom_minimum_size.x = 200 * EditorInterface.get_editor_scale()
	_count.size_flags_horizontal = SIZE_EXPAND_FILL
	_count.horizontal_alignment = HORIZONTAL_ALIGNMENT_RIGHT
	toolbar.add_child(_count)
	add_child(toolbar)


## The suite in the script editor, or else the file of the selected row.
func _run_file() -> void:
	var open := GdtScripts.open_path()
	var file := open if _results.has_file(open) or not _results.selected_file() else _results.selected_file()
	if file:
		_start([file])
	else:
		_show_problem("Open a suite, or select a row")


func _run_shown() -> void:
	if _results.shown_targets():
		_start(_results.shown_targets())


func _debug() -> void:
	var has_cursor_moved := is_suite_open() and GdtScripts.cursor() != _cursor_at_selection
	if _results.selected_target() and not has_cursor_moved:
		_start([_results.selected_target()], true)
	else:
		run_at_cursor(true)


func _start(targets: PackedStringArray, debugs := false, updates_snapshots := false) -> void:
	if _is_busy:
		return
	GdtScripts.save_before_running()
	_is_debugging = debugs
	_updates_snapshots = updates_snapshots
	if debugs or updates_snapshots:
		_buttons["Watch"].button_pressed = false
	_last_targets = targets
	_is_run_due = true
	_catch_up()


func _kill() -> void:
	_buttons["Watch"].button_pressed = false
	_is_run_due = false
	_end_tool()


func _end_tool() -> void:
	_takes_requests = false
	_run.kill()


func _on_watch_toggled() -> void:
	_updates_snapshots = false
	_is_run_due = _buttons["Watch"].button_pressed
	if _is_watching:
		_run.kill()
	_catch_up()


func _on_round_started() -> void:
	_is_busy = true
	_counts.clear()
	_warnings.clear()
	_show_warnings()
	_results.begin_round(_last_targets)
	_show_count("Debugging" if _is_debugging else "Running")
	_update_buttons()


func _on_event(event: Dictionary) -> void:
	if event["kind"] == "round_start":
		_on_round_started()
	elif event["kind"] == "round_end":
		_is_listing_stale = _is_listing_stale or _is_watching
		_on_round_ended(event["code"])
	elif event["kind"] == "message" and event["level"] != "note":
		_warnings.append(event["text"])
		_show_warnings()
	elif event["kind"] == "stderr_noise":
		_print(event["line"])
	elif event["kind"] == "worker_crashed":
		_print("Engine %s crashed" % str(event["worker"]).trim_suffix(".0"), &"error_color")
	# The rows of the failures that were not rerun are still there.
	if not STATUS_OF.has(event["kind"]) or event["id"] == "gdextest.not_rerun":
		return
	var status: String = STATUS_OF[event["kind"]]
	var details: String = "\n".join(event.get("failures", [event.get("message") if event.get("message") else ""]))
	_results.show_result(event, status, details)
	if status == "running":
		return
	_counts[status] = _counts.get(status, 0) + 1
	_show_count("Running")
	_print("%s %s" % [status, event["id"]], ResultsTree.COLORS.get(status, &"warning_color"))
	if details:
		_print(details.indent("    "))


# Only the exit code says that a run is green: a build error or a gate fails it without any failed test.
func _on_round_ended(code: int) -> void:
	_is_busy = false
	_results.clear_running()
	# A watch keeps the rows of its earlier rounds, which say nothing about code that does not build.
	if _counts.is_empty():
		_results.clear_results(_last_targets)
	_show_count(VERDICTS.get(code, "Did not finish"), &"success_color" if code == 0 else &"error_color")
	_print(_count.text)
	if code != 0 and _results.failed_targets().is_empty():
		_tabs.current_tab = _output.get_index()
	if _is_debugging:
		_is_debugging = false
		debugger.close()
		attention_wanted.emit()
	_results.select_first_failure()
	_update_buttons()
	_catch_up()


func _on_run_ended(code: int) -> void:
	if _is_watching and not _is_run_due:
		_buttons["Watch"].button_pressed = false
	_is_watching = false
	_takes_requests = false
	if _is_busy:
		_on_round_ended(code)
	else:
		_catch_up()


func _on_listed(event: Dictionary) -> void:
	if event["kind"] == "test":
		_listed.append(event)


func _on_listing_ended(code: int) -> void:
	if code == 0 or code == 4 or _listed:
		_results.show_listing(_listed)
	elif not _run.is_running():
		_count.text = "Cannot list the tests: see Output"
	_update_buttons()
	_catch_up()


func _on_changes_settled() -> void:
	_is_listing_stale = true
	_catch_up()


## Starts what is due. Listing native tests builds them, so it waits until someone looks at the panel.
func _catch_up() -> void:
	if _is_busy or not is_inside_tree():
		return
	if _is_run_due:
		_start_run()
	elif _is_listing_stale and is_visible_in_tree() and not _listing.is_running():
		_is_listing_stale = false
		_listed = []
		_listing.start(["test", "--list"])


func _start_run() -> void:
	var is_plain := not _is_debugging and not _updates_snapshots and not _buttons["Watch"].button_pressed
	if _run.is_running() and not (is_plain and _takes_requests):
		# Its end leads back here.
		_end_tool()
		return
	_is_run_due = false
	_is_watching = _buttons["Watch"].button_pressed
	var command := PackedStringArray(["test", "--watch"] if _is_watching else ["test"])
	if _updates_snapshots:
		command.append("--update-snapshots")
	if _is_debugging:
		var arguments := debugger.open()
		if arguments.is_empty():
			_is_debugging = false
			_show_problem(debugger.problem)
			return
		command += arguments
	_results.clear_results(_last_targets)
	if not is_plain:
		_print("$ " + _run.start(command + _last_targets), &"accent_color")
	else:
		if not _takes_requests:
			_run.start(["test", "--on-request"])
			_takes_requests = true
		_print("$ " + " ".join(["gdextest", "test"] + Array(_last_targets)), &"accent_color")
		_run.request(_last_targets)
	_on_round_started()


func _update_buttons() -> void:
	for label: String in ["Run All", "Run File", "Run at Cursor", "Debug"]:
		_buttons[label].disabled = _is_busy
	_buttons["Re-run Failed"].disabled = _is_busy or _results.failed_targets().is_empty()
	_buttons["Kill"].disabled = not _is_busy


func _show_problem(text: String) -> void:
	_count.text = text
	_count.add_theme_color_override(&"font_color", get_theme_color(&"warning_color", &"Editor"))


func _show_count(state: String, color := &"font_color") -> void:
	var parts: PackedStringArray = []
	for status in ResultsTree.STATUSES:
		if _counts.has(status):
			parts.append("%d %s" % [_counts[status], status])
	_count.text = "%s: %s" % [state, ", ".join(parts)] if parts else state
	_count.add_theme_color_override(&"font_color", get_theme_color(color, &"Editor"))


## Marks the Output tab, where the messages are already, since the tool also prints them.
func _show_warnings() -> void:
	var icon: Texture2D = get_theme_icon(&"NodeWarning", &"EditorIcons") if _warnings else null
	_tabs.set_tab_icon(_output.get_index(), icon)
	_tabs.set_tab_tooltip(_output.get_index(), "\n".join(_warnings))


func _print(text: String, color := &"font_color") -> void:
	_output.push_color(get_theme_color(color, &"Editor"))
	_output.add_text(text + "\n")
	_output.pop()
