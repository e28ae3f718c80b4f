extends RefCounted
## Lets gdUnit4's executor run a suite, and holds it before each test until the tool asks for one.
##
## The executor goes through the suite's children, among which is a node for each test. To run the tests in the tool's
## order, the wanted node is moved to the place that the executor looks at next.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

## The executor is being held, or has ended.
signal halted
signal released

const GdtAddon := preload("addon.gd")
const GdtGate := preload("gate.gd")

var _addon: GdtAddon
var _tests: Array
var _tree: SceneTree = Engine.get_main_loop()
var _suite_context: Object
## The nodes of the tests that have not run.
var _waiting: Array = []
## The closing event of each test, by the test's id.
var _endings: Dictionary[String, Object] = {}
var _hook_reports: Array = []
var _taken_reports: Array = []
var _is_executing := false
var _is_held := false
var _is_ending := false
var _was_held_in_physics := false


func _init(addon: GdtAddon, tests: Array) -> void:
	_addon = addon
	_tests = tests


## Runs `before`.
func begin() -> void:
	if _tests.is_empty():
		return
	_addon.signals.gdunit_event.connect(_note_event)
	_install_gate(&"_stage_before", _keep_before)
	_install_gate(&"_stage_test", _keep_test)
	_execute.call()
	await _halt()


## The event that ends the test; null if gdUnit4 sent none. A skipped suite has sent them all at its start.
func run(test: Object) -> Object:
	if _is_held:
		# A test starts in the phase of a frame in which it would under gdUnit4, or its first wait would be shorter.
		await (_tree.physics_frame if _was_held_in_physics else _tree.process_frame)
		if _move_to_front(test):
			_release()
			await _halt()
	return _endings.get(str(test.guid))


## Runs `after`.
func end() -> void:
	_is_ending = true
	if _is_held:
		_release()
		await _halt()
	if not _tests.is_empty():
		_addon.signals.gdunit_event.disconnect(_note_event)


## What `before` and `after` have reported since the last call.
func take_hook_reports() -> Array:
	var reports := _hook_reports.filter(func(report: Object) -> bool: return report not in _taken_reports)
	_taken_reports.append_array(reports)
	return reports


## What gdUnit4 hears errors with. Null before 6.1, and before the suite has begun.
func error_logger() -> Logger:
	return _suite_context.error_monitor.get("_logger") if _suite_context else null


func _install_gate(property: StringName, keeper: Callable) -> void:
	var installed: Object = _addon.suite_stage.get(property)
	if installed.get_script() != GdtGate:
		# The property is typed, so it gets a real stage, which then turns into a gate.
		var gate: Object = installed.get_script().new()
		_addon.suite_stage.set(property, gate)
		gate.set_script(GdtGate)
		gate.stage = installed
		installed = gate
	installed.keeper = keeper


func _execute() -> void:
	_is_executing = true
	await _run_executor()
	_is_executing = false
	halted.emit()


# By itself, because a script error ends only the function that it is in.
func _run_executor() -> void:
	await _addon.executor.run_and_wait(_tests)


func _keep_before(stage: Object, context: Object) -> void:
	_suite_context = context
	_waiting = context.test_suite.get_children().filter(func(child: Node) -> bool: return "_test_case" in child)
	await stage.execute(context)
	_hook_reports = context.reports().duplicate()
	await _hold()


func _keep_test(stage: Object, context: Object) -> void:
	if not _is_ending:
		await stage.execute(context)
		await _hold()


func _hold() -> void:
	_is_held = true
	_was_held_in_physics = Engine.is_in_physics_frame()
	halted.emit()
	await released


func _release() -> void:
	_is_held = false
	released.emit()


func _halt() -> void:
	if _is_executing and not _is_held:
		await halted


## False if the test's node is gone: a suite can free its own children.
func _move_to_front(test: Object) -> bool:
	_waiting = _waiting.filter(func(node: Variant) -> bool: return is_instance_valid(node) and node.get_parent())
	var at := _waiting.find_custom(func(node: Node) -> bool: return node._test_case == test)
	if at < 0:
		return false
	_suite_context.test_suite.move_child(_waiting[at], _waiting[0].get_index())
	_waiting.remove_at(at)
	return true


func _note_event(event: Object) -> void:
	if event.type() == event.TESTCASE_AFTER:
		_endings[str(event.guid())] = event
	elif event.type() == event.TESTSUITE_AFTER:
		_hook_reports = event.reports()
