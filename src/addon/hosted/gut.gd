extends RefCounted
## Runs suites under the project's own GUT, with the methods of a provider (docs/protocol.md).
##
## A key is a function's name, after `TestName/` for an inner class, and before `[index]` for a case.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtDriver := preload("gut/driver.gd")
const GdtErrorClaims := preload("error_claims.gd")
const GdtFindings := preload("gut/findings.gd")
const GdtLateErrors := preload("gut/late_errors.gd")

var _worker: Node
var _shares_engine: bool
var _driver: GdtDriver
var _claims: GdtErrorClaims
var _findings: GdtFindings
var _late_errors: GdtLateErrors
var _suite: String
var _test_classes: Array = []
## GUT's records of the class and of the test, by key.
var _tests: Dictionary[String, Array] = {}
## Why GUT runs no test, if its hook scripts have stopped the run.
var _refusal := ""
var _is_running := false
## Failures in the hooks of inner classes, which run next to some test and are not its fault.
var _held_facts: Array[Dictionary] = []
## The facts of a first case by its key. GUT learns how many cases a test has only by running that one.
var _first_case: Dictionary[String, Array] = {}


func attach(worker: Node, options: Dictionary) -> void:
	_worker = worker
	_shares_engine = options["shares_engine"]
	_claims = GdtErrorClaims.new(worker)
	_driver = GdtDriver.new()
	# Some releases raise errors while they load in a later Godot, and work all the same.
	var errors_of_boot: int = worker.error_count()
	var obstacle := _driver.load_addon(options["settings"])
	worker.claim_errors(errors_of_boot, "")
	worker.muting_changed.connect(_driver.set_muted)
	if obstacle or _driver.gut == null:
		worker.report({"fact": "refusal", "message": "cannot run %s: %s" % [options["title"], obstacle]})


func open(suite: String, _total: int) -> Variant:
	# The errors of a suite that does not load say why.
	_claims.end()
	_suite = suite
	if _driver.load_suite(suite) == null:
		_report([GdtFindings.failure("the suite has errors; " + GdtFindings.OVERLOOKED, suite, 1)])
		return null
	_claims.begin()
	var is_first := not _driver.gut.is_inside_tree()
	if is_first:
		_driver.enter_tree(_worker.get_tree().root)
	_collect()
	if is_first or not _shares_engine:
		_refusal = await _driver.begin_run()
	_late_errors = GdtLateErrors.new(_driver.gut)
	_late_errors.begin_step()
	if _refusal:
		_report([GdtFindings.failure(_refusal, suite, 1)])
	elif _test_classes:
		await _driver.enter_class(_test_classes[0])
	_report(_findings.outside_tests(_test_classes))
	_late_errors.end_step()
	return _tests.keys()


func start(key: String) -> bool:
	_is_running = true
	# Not awaited: the test goes on by itself, and `poll` tells when it has ended.
	_run.call(key)
	if _is_running:
		_late_errors.hand_over()
	return _is_running


func poll(_tick: String) -> bool:
	return _is_running


func cancel() -> void:
	if _driver.test_class and _driver.gut.get_current_test_object():
		_report(_findings.of_test(_driver.test_class, _driver.gut.get_current_test_object()))


func close() -> void:
	if _refusal or _late_errors == null:
		return
	_late_errors.begin_step()
	# GUT runs the hooks even of a class without tests.
	for test_class: RefCounted in _test_classes.slice(1):
		if test_class.tests.is_empty():
			await _switch_to(test_class)
	await _switch_to(null)
	_late_errors.end_step()
	await _worker.skip_frame()
	for error: RefCounted in _late_errors.leftovers():
		_held_facts.append(_findings.of_late_error(error))
	_report(_held_facts)
	_held_facts.clear()
	if not _shares_engine:
		await _end_run()


## A suite of another framework is next in this engine.
func stand_by() -> void:
	_claims.end()


func finish() -> void:
	if _shares_engine and _findings and _driver.gut.is_running() and not _refusal:
		_end_run.call()
	_claims.end()
	_driver.stop()


func _collect() -> void:
	_test_classes = _driver.collect(_suite)
	_findings = GdtFindings.new(_driver, _claims, _suite, _test_classes)
	_tests.clear()
	_first_case.clear()
	for test_class: RefCounted in _test_classes:
		for test: RefCounted in test_class.tests:
			_tests.get_or_add(String(test_class.inner_class_name).path_join(test.name), [test_class, test])


func _end_run() -> void:
	var exit_code: int = await _driver.end_run()
	_report(_findings.between_tests())
	if exit_code != 0 and _driver.gut.get_fail_count() == 0:
		var message := "GUT's post-run script set the exit code to %d" % exit_code
		_report([GdtFindings.failure(message, _driver.gut.post_run_script, 1)])


func _switch_to(test_class: RefCounted) -> void:
	if test_class == _driver.test_class:
		_held_facts.append_array(_findings.between_tests())
		return
	if _driver.test_class:
		await _driver.leave_class()
	if test_class:
		await _driver.enter_class(test_class)
	_held_facts.append_array(_findings.outside_tests(_test_classes))


# A script error ends only the function that it is in, so this one does nothing that could raise one.
func _run(key: String) -> void:
	_late_errors.begin_step()
	var facts: Variant = await _facts_of(key)
	_late_errors.end_step()
	_report(facts if facts else [GdtFindings.failure("gdextest could not take GUT through this test", _suite, 1)])
	_is_running = false


func _facts_of(key: String) -> Array:
	var first_case := _first_case
	_first_case = {}
	if key in first_case:
		return first_case[key]
	var name := key.get_slice("[", 0)
	if name not in _tests:
		return [GdtFindings.failure("GUT finds no test %s" % name, _suite, 1)]
	var test_class: RefCounted = _tests[name][0]
	var test: RefCounted = _tests[name][1]
	if _refusal or not _driver.is_collected(test_class, test):
		return [{"fact": "skip", "reason": _refusal if _refusal else "GUT's pre-run script took it out of the run"}]
	await _switch_to(test_class)
	if test_class.was_skipped:
		return [{"fact": "skip", "reason": test_class.skip_reason}]
	if test.arg_count > 1:
		var message := "the test cannot run, because it has more than one parameter; " + GdtFindings.OVERLOOKED
		return [_findings.failure_in(test_class, test.name, message, 0)]
	if key != name:
		return await _run_case(test, key.get_slice("[", 1).to_int())
	if test.arg_count == 1:
		return await _list_cases(test, key)
	_driver.begin_test(test)
	await _driver.run(-1)
	_driver.end_test()
	return _findings.of_test(test_class, test)


func _list_cases(test: RefCounted, key: String) -> Array:
	_driver.begin_test(test)
	await _driver.run(0)
	var cases: Array[Dictionary] = []
	for case in _driver.case_count():
		cases.append({"key": "%s[%d]" % [key, case], "label": str(case)})
	var facts := _conclude_case(test, 0)
	if cases.is_empty():
		return facts
	_first_case[cases[0]["key"]] = facts
	return [{"fact": "cases", "cases": cases}]


func _run_case(test: RefCounted, case: int) -> Array:
	if case == 0 or not _driver.is_unfinished(test):
		# Only the first case hands GUT the parameters. It has a result of its own.
		_driver.begin_test(test)
		await _driver.run(0)
		if case > 0:
			_findings.of_test(_driver.test_class, test)
	if case > 0:
		await _driver.run(case)
	return _conclude_case(test, case)


func _conclude_case(test: RefCounted, case: int) -> Array:
	if case + 1 >= _driver.case_count():
		_driver.end_test()
	return _findings.of_test(_driver.test_class, test)


func _report(facts: Array) -> void:
	for fact: Dictionary in facts:
		_worker.report(fact)
