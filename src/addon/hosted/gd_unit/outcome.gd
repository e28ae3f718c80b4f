extends RefCounted
## Turns gdUnit4's reports into facts, and adds the script errors that it passes over.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtAddon := preload("addon.gd")
const GdtErrorClaims := preload("../error_claims.gd")
const HOOKS: Array[String] = ["before", "after", "before_test", "after_test"]

var _worker: Node
var _addon: GdtAddon
var _claims: GdtErrorClaims
## Within an actual string gdUnit4 shows, on red, what only the expected one has. Without colour that would mislead.
var _missing_text := RegEx.create_from_string(r"(?s)\[bgcolor=#ff0000\w*\]\[color=white\].*?\[/bgcolor\]")
## The suite's script, then its bases in the project.
var _suite_files: Array[String] = []
var _test: Object
var _assertions := 0
## gdUnit4 reports a line without its file. These are the files of the lines that led to failed assertions.
var _files_by_line: Dictionary[int, String] = {}


func _init(worker: Node, addon: GdtAddon, claims: GdtErrorClaims) -> void:
	_worker = worker
	_addon = addon
	_claims = claims
	addon.signals.gdunit_set_test_failed.connect(_note_assertion)


func begin_suite(suite: GDScript) -> void:
	_suite_files = []
	var declaring := suite
	while declaring and declaring != _addon.named("GdUnitTestSuite"):
		_suite_files.append(declaring.resource_path)
		declaring = declaring.get_base_script()


func begin_test(test: Object) -> void:
	_test = test
	_assertions = 0
	_files_by_line.clear()


## `event` is the one that ends the test, or null.
func report_test(event: Object) -> void:
	var errors := _claims.take()
	if event == null:
		_fail("gdUnit4 did not run it to its end, and would have left it out of its report", _place_of_test())
		_report_passed_over(errors)
		return
	var has_failed: bool = not event.is_success() or event.failed_count() + event.error_count() > 0
	# The reports of a test that passed on a retry include the failures of its first attempts.
	var reports: Array = event.reports().filter(func(report: Object) -> bool: return has_failed or not _is_red(report))
	if has_failed and not reports.any(_is_red):
		_fail("gdUnit4 counts it as failed", _place_of_test())
	for report: Object in reports:
		if report.is_skipped():
			_worker.report({"fact": "skip", "reason": _reason_of(report)})
		else:
			_report(report, _place_of_test(), errors)
	_report_passed_over(errors)
	if event.is_flaky():
		_worker.report({"fact": "flaky"})
	_worker.report({"fact": "assertions", "count": _assertions})


## For `before`, `after` and the session's hooks.
func report_hook(reports: Array) -> void:
	_test = null
	var errors := _claims.take()
	for report: Object in reports:
		if not report.is_skipped():
			_report(report, {"file": _suite_files[0], "line": 0}, errors)
	_report_passed_over(errors)


## The test's time is up. A script error may be why it never ended.
func report_unfinished() -> void:
	for error: Dictionary in _claims.take():
		if error["script"]:
			_fail(error["message"], _place_of_error(error, _place_of_test()))


## Takes the error that the report is about, if any, out of `errors`.
func _report(report: Object, place: Dictionary, errors: Array[Dictionary]) -> void:
	var text := _text_of(report)
	if not _is_red(report):
		_worker.report({"fact": "note", "message": text})
		return
	var at := -1
	if report.type() == report.ABORT:
		at = errors.find_custom(func(error: Dictionary) -> bool: return _is_about(text, error))
	if at >= 0:
		var error: Dictionary = errors.pop_at(at)
		_fail(error["message"], _place_of_error(error, place))
	elif _files_by_line.has(report.line_number()):
		_fail(text, {"file": _files_by_line[report.line_number()], "line": report.line_number()})
	else:
		_fail(text, place)


func _report_passed_over(errors: Array[Dictionary]) -> void:
	for error: Dictionary in errors:
		if _has_cut_short(error):
			var consequence := "This script error cut %s() short. gdUnit4 would have ignored it." % error["function"]
			_fail("%s\n%s" % [error["message"], consequence], _place_of_error(error, {}))
		elif _is_worth_a_warning(error):
			var message := "warning: gdUnit4 passes over the script error at {file}:{line}: {message}".format(error)
			_worker.report({"fact": "note", "message": message})


## Whether the error ended a test or hook, or a function of the suite that one of them called to do part of its work.
func _has_cut_short(error: Dictionary) -> bool:
	if not error["script"] or error["file"] not in _suite_files or _is_provoked(error):
		return false
	return error["stack"].any(_is_test_or_hook)


func _is_test_or_hook(frame: Dictionary) -> bool:
	return frame["file"] in _suite_files and (frame["function"].begins_with("test_") or frame["function"] in HOOKS)


## Whether it was raised inside `assert_error`.
func _is_provoked(error: Dictionary) -> bool:
	return error["stack"].any(func(frame: Dictionary) -> bool: return "GdUnitGodotErrorAssert" in frame["file"])


func _is_worth_a_warning(error: Dictionary) -> bool:
	var is_unexpected: bool = error["script"] and not _is_provoked(error)
	return is_unexpected and error["stack"].any(_is_projects) and _addon.settings.is_report_script_errors()


func _fail(message: String, place: Dictionary) -> void:
	if _test and _test.attribute_index >= 0:
		message += "\nin " + _test.display_name
	_worker.report(place.merged({"fact": "failure", "message": message}))


func _place_of_test() -> Dictionary:
	return {"file": _test.source_file, "line": _test.line_number}


## An error that the engine or an addon raised is best shown at the project's line that caused it.
func _place_of_error(error: Dictionary, otherwise: Dictionary) -> Dictionary:
	var frames: Array = error["stack"].filter(_is_projects)
	if frames.is_empty():
		return otherwise
	return {"file": frames[0]["file"], "line": frames[0]["line"], "stack": frames if frames.size() > 1 else []}


func _is_projects(frame: Dictionary) -> bool:
	var file: String = frame["file"]
	return file.begins_with("res://") and "addons/gdUnit4/" not in file and "addons/gdextest/" not in file


func _is_about(text: String, error: Dictionary) -> bool:
	return error["message"] in text or (error["condition"] and error["condition"] in text)


func _is_red(report: Object) -> bool:
	return report.is_failure() or report.is_error()


func _text_of(report: Object) -> String:
	return _addon.tools.richtext_normalize(_missing_text.sub(report.message(), "", true)).strip_edges()


func _reason_of(skip_report: Object) -> String:
	var words := _text_of(skip_report).split("Reason:", true, 1)[-1].replace("\n", " ").replace("\t", "")
	return words.strip_edges().trim_prefix("'").trim_suffix("'").strip_edges()


func _note_assertion(has_failed: bool) -> void:
	_assertions += 1
	if has_failed:
		for frame: Dictionary in get_stack():
			if _is_projects({"file": frame["source"]}):
				_files_by_line.get_or_add(frame["line"], frame["source"])
