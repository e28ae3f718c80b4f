extends RefCounted
## The reporters and fixtures that the `plugins` setting names.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const GdtApi := preload("../gdt.gd")
const Errors := preload("errors.gd")
const NOT_STARTED := -1

var _reporters: Array[GdtApi.GdtReporter] = []
var _fixtures: Array[GdtApi.GdtFixture] = []
var _totals := {"passed": 0, "failed": 0, "skipped": 0}
var _started_us := NOT_STARTED


func _init(scripts: Array[GDScript], total: int) -> void:
	for script in scripts:
		var plugin: Variant = script.new()
		if plugin is GdtApi.GdtReporter:
			_reporters.append(plugin)
		else:
			_fixtures.append(plugin)
	_tell(&"on_run_start", [total])


## Fails for each path that is no plugin, since the checks that a fixture would have made are lost.
static func load_scripts(paths: Array) -> Array[GDScript]:
	var scripts: Array[GDScript] = []
	for path: String in paths:
		var script := load(path) as GDScript if ResourceLoader.exists(path) else null
		if script and script.can_instantiate() and _extends_a_plugin(script):
			scripts.append(script)
		else:
			var message := "`plugins` names this script, so it must load, and extend Gdt.GdtReporter or Gdt.GdtFixture"
			Run.worker.report({"fact": "failure", "message": message, "file": path, "line": 1})
	return scripts


func call_fixtures(callback: StringName) -> void:
	for fixture in _fixtures:
		await fixture.call(callback)
		Run.end_waits(callback)


func begin_test() -> void:
	_tell(&"on_test_start", [Run.suite, Run.test])
	_started_us = Time.get_ticks_usec()


func end_test() -> void:
	if _started_us == NOT_STARTED:
		return
	var us := Time.get_ticks_usec() - _started_us
	_started_us = NOT_STARTED
	var errors := Errors.unclaimed()
	if Run.failures:
		_conclude("failed", &"on_test_fail", [us, Array(Run.failures.duplicate())])
	elif errors:
		_conclude("failed", &"on_test_error", [errors[0]["message"]])
	elif Run.skipped:
		_conclude("skipped", &"on_test_skip", [Run.skipped["reason"]])
	else:
		_conclude("passed", &"on_test_pass", [us])


func end_run() -> void:
	_tell(&"on_run_end", _totals.values())


static func _extends_a_plugin(script: Script) -> bool:
	while script and script not in [GdtApi.GdtReporter, GdtApi.GdtFixture]:
		script = script.get_base_script()
	return script != null


func _conclude(total: String, callback: StringName, details: Array) -> void:
	_totals[total] += 1
	_tell(callback, [Run.suite, Run.test] + details)


func _tell(callback: StringName, arguments: Array) -> void:
	for reporter in _reporters:
		reporter.callv(callback, arguments)
