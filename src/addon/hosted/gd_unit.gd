extends RefCounted
## Runs suites under the project's own gdUnit4, with the methods of a provider (docs/protocol.md).
##
## A key is a function's name, and `test_x[2]` for a parameter set.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtAddon := preload("gd_unit/addon.gd")
const GdtErrorClaims := preload("error_claims.gd")
const GdtLogFile := preload("gd_unit/log_file.gd")
const GdtOutcome := preload("gd_unit/outcome.gd")
const GdtSession := preload("gd_unit/session.gd")
const GdtSuiteRun := preload("gd_unit/suite_run.gd")
## A smaller run is faster if it compiles only what it uses.
const MANY_SUITES := 4

var _worker: Node
var _addon := GdtAddon.new()
var _claims: GdtErrorClaims
var _log_file: GdtLogFile
var _outcome: GdtOutcome
var _session: GdtSession
var _run: GdtSuiteRun
var _script: GDScript
## gdUnit4's tests of the open suite by their function: one, or one for each parameter set.
var _tests: Dictionary[String, Array] = {}
var _is_running := false
## gdUnit4's, while the project has muted errors.
var _removed_logger: Logger


func attach(worker: Node, options: Dictionary) -> void:
	_worker = worker
	var earlier_errors: int = worker.error_count()
	var obstacle := _addon.load_classes()
	var setting := "%s on Godot {major}.{minor}.{patch}".format(Engine.get_version_info()) % options["release"]
	if obstacle:
		worker.report({"fact": "refusal", "message": "cannot run %s: %s; %s" % [setting, obstacle, options["advice"]]})
		return
	GdtSession.prepare(_addon)
	if options.get("suites", 1) >= MANY_SUITES:
		_addon.load_helpers()
	# A release that is too old for the engine still runs the tests that do not need its broken parts.
	var is_script_error := func(error: Dictionary) -> bool: return error["script"]
	var broken: Array = worker.errors().slice(earlier_errors).filter(is_script_error)
	if broken:
		var message := "warning: %s does not compile in %s; %s" % [broken[0]["file"], setting, options["advice"]]
		worker.report({"fact": "note", "message": message})
	worker.claim_errors(earlier_errors, "")
	_claims = GdtErrorClaims.new(worker)
	_log_file = GdtLogFile.new(_addon.named("GodotGdErrorMonitor"))
	_outcome = GdtOutcome.new(worker, _addon, _claims)
	worker.muting_changed.connect(_set_muted)
	# After a test's `quit()` as well: the engine crashes on its way out unless gdUnit4's singletons are gone.
	worker.tree_exiting.connect(finish)


func open(suite: String, _total: int) -> Variant:
	# A suite that does not load keeps its errors, which say why.
	_claims.end()
	_script = _addon.scanner.load_with_disabled_warnings(suite)
	if _script == null or not _script.can_instantiate():
		var message := "gdUnit4 would have ignored this suite"
		_worker.report({"fact": "failure", "message": message, "file": suite})
		return null
	_claims.begin()
	_log_file.begin()
	_outcome.begin_suite(_script)
	var tests := _addon.discover(_script)
	_tests = {}
	for test: Object in tests:
		_tests.get_or_add(test.test_name, []).append(test)
	_session = GdtSession.new(_worker, _addon, tests)
	await _session.start()
	_run = GdtSuiteRun.new(_addon, tests)
	await _run.begin()
	_outcome.report_hook(_run.take_hook_reports())
	return _tests.keys()


func start(key: String) -> bool:
	var function := key.get_slice("[", 0)
	var tests: Array = _tests.get(function, [])
	var index := key.get_slice("[", 1).to_int() if "[" in key else 0
	if index >= tests.size():
		var message := "gdUnit4 finds no parameter set to run it with, and would have left it out of its report"
		_worker.report({"fact": "failure", "message": message, "file": _script.resource_path})
	elif key == function and tests[0].attribute_index >= 0:
		var to_case := func(at: int) -> Dictionary: return {"key": "%s[%d]" % [key, at], "label": str(at)}
		_worker.report({"fact": "cases", "cases": range(tests.size()).map(to_case)})
	else:
		_is_running = true
		# Not awaited: the test goes on by itself, and `poll` tells when it has ended.
		_run_test.call(tests[index])
	return _is_running


func poll(_tick: String) -> bool:
	return _is_running


func cancel() -> void:
	_outcome.report_unfinished()


func close() -> void:
	await _run.end()
	_outcome.report_hook(_run.take_hook_reports())
	await _session.end()
	_outcome.report_hook([])
	_run = null
	_session = null


func stand_by() -> void:
	_claims.end()


func finish() -> void:
	if _claims:
		_claims.end()
		_log_file.end()
		_addon.dispose()


func _set_muted(is_muted: bool) -> void:
	_log_file.is_muted = is_muted
	var logger: Logger = _run.error_logger() if _run else null
	if logger and is_muted:
		OS.remove_logger(logger)
		_removed_logger = logger
	elif _removed_logger:
		OS.add_logger(_removed_logger)
		_removed_logger = null


func _run_test(test: Object) -> void:
	_outcome.begin_test(test)
	_outcome.report_test(await _run.run(test))
	_is_running = false
