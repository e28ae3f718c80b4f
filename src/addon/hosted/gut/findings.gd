extends RefCounted
## Turns what GUT has recorded about a suite into facts, and adds the script errors that it overlooks.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtDriver := preload("driver.gd")
const GdtErrorClaims := preload("../error_claims.gd")
const OVERLOOKED := "GUT would have ignored this"
## GUT ends the text of each failure with this and a number, which is -1 if the test's function was not running.
const LINE_MARK := "at line "

var _driver: GdtDriver
var _claims: GdtErrorClaims
var _suite: String
## The scripts in which an error cuts a test short: the suite, its bases, the hook scripts and GUT's assertions.
var _test_code: Array = [GdtDriver.ADDON + "test.gd"]
## How many passed, failed and pending checks of each of GUT's records have been turned into facts.
var _seen: Dictionary[RefCounted, Vector3i] = {}


func _init(driver: GdtDriver, claims: GdtErrorClaims, suite: String, test_classes: Array) -> void:
	_driver = driver
	_claims = claims
	_suite = suite
	_test_code.append_array([suite, driver.gut.pre_run_script, driver.gut.post_run_script])
	for test_class: RefCounted in test_classes:
		for script in _lineage(test_class):
			_test_code.append(script.resource_path)


static func failure(message: String, file: String, line: int) -> Dictionary:
	return {"fact": "failure", "message": message, "file": file, "line": line}


## What has happened in a test since the last call.
func of_test(test_class: RefCounted, test: RefCounted) -> Array[Dictionary]:
	var errors := _claims.take()
	var seen: Vector3i = _seen.get(test, Vector3i.ZERO)
	var facts := _new_failures(test_class, test, errors)
	if facts.is_empty():
		facts = _overlooked(errors)
	for reason: String in test.pending_texts.slice(seen.z):
		facts.append({"fact": "skip", "reason": reason if reason else "pending", "pending": true})
	facts.append({"fact": "assertions", "count": test.assert_count - seen.x - seen.y})
	return facts


## What has gone wrong outside the tests since the last call: in `before_all` or `after_all`, or after a test's end.
func outside_tests(test_classes: Array) -> Array[Dictionary]:
	var errors := _claims.take()
	var facts: Array[Dictionary] = []
	for test_class: RefCounted in test_classes:
		for record: RefCounted in test_class.setup_teardown_tests + test_class.tests:
			for fact in _new_failures(test_class, record, errors):
				var name := ("%s.%s" % [test_class.inner_class_name, record.name]).trim_prefix(".")
				var when := "after the end of" if record in test_class.tests else "in"
				fact["message"] = "%s %s: %s" % [when, name, fact["message"]]
				facts.append(fact)
	return facts + _overlooked(errors)


## Script errors that have cut test code short since the last call.
func between_tests() -> Array[Dictionary]:
	return _overlooked(_claims.take())


## The failure for one of GUT's tracked errors, from a deferred call or a queued free that no later test waited for.
func of_late_error(error: RefCounted) -> Dictionary:
	var text: String = error.rationale if error.rationale else error.code
	var message := "%s (after its test had ended; GUT would have blamed a later suite, or ignored this)" % text
	for trace: ScriptBacktrace in error.backtrace:
		for at in trace.get_frame_count():
			if _is_in_project({"file": trace.get_frame_file(at)}):
				return failure(message, trace.get_frame_file(at), trace.get_frame_line(at))
	return failure(message, _suite, 1)


## A failure in the function `name`, at its first line unless `line` is positive.
func failure_in(test_class: RefCounted, name: String, message: String, line: int) -> Dictionary:
	var declaration := RegEx.create_from_string("\\bfunc\\s+%s\\s*\\(" % name)
	var scripts := _lineage(test_class)
	if test_class.has_inner_class():
		scripts.push_front(load(_suite))
	for script in scripts:
		var source := script.source_code
		var start := maxi(source.find("class %s" % test_class.inner_class_name), 0)
		var found := declaration.search(source, start if test_class.has_inner_class() else 0)
		if found and not script.resource_path.begins_with(GdtDriver.ADDON):
			var first_line := source.count("\n", 0, found.get_end()) + 1
			return failure(message, script.resource_path, line if line > 0 else first_line)
	return failure(message, _suite, maxi(line, 1))


func _new_failures(test_class: RefCounted, record: RefCounted, errors: Array[Dictionary]) -> Array[Dictionary]:
	var seen: Vector3i = _seen.get(record, Vector3i.ZERO)
	_seen[record] = Vector3i(record.pass_texts.size(), record.fail_texts.size(), record.pending_texts.size())
	var facts: Array[Dictionary] = []
	for text: String in record.fail_texts.slice(seen.y):
		var parts := text.rsplit(LINE_MARK, true, 1)
		var line := parts[-1].to_int()
		var message := parts[0].strip_edges()
		var fact := failure_in(test_class, record.name, message if message else "a check failed", line)
		if "Unexpected Errors:" in text:
			_point_at_cause(fact, errors)
		facts.append(fact)
	return facts


## GUT names only the errors' texts.
func _point_at_cause(fact: Dictionary, errors: Array[Dictionary]) -> void:
	for error in errors:
		var code: String = error["condition"] if error["condition"] else error["message"]
		if code in fact["message"]:
			if error["message"] not in fact["message"]:
				fact["message"] += "\n" + error["message"]
			var stack: Array = error["stack"].filter(_is_in_project)
			if stack:
				fact.merge({"file": stack[0]["file"], "line": stack[0]["line"]}, true)
			if stack.size() > 1:
				fact["stack"] = stack
			return


func _overlooked(errors: Array[Dictionary]) -> Array[Dictionary]:
	var facts: Array[Dictionary] = []
	for error in errors:
		# An error at line 0 only repeats that another script has one.
		if not error["script"] or error["line"] == 0 or _driver.is_handled(error):
			continue
		var fact := {"fact": "note", "message": "GUT ignores a script error at {file}:{line}: {message}".format(error)}
		if _has_cut_test_short(error):
			var place: Dictionary = (error["stack"].filter(_is_in_project) + [error])[0]
			var message := "%s (a script error cut %s() short; %s)" % [error["message"], error["function"], OVERLOOKED]
			fact = failure(message, place["file"], place["line"])
		if fact not in facts:
			facts.append(fact)
	return facts


## A script error ends the function that it is in. An error in compiling a script ends none.
func _has_cut_test_short(error: Dictionary) -> bool:
	if error["stack"].is_empty() or error["stack"][0]["file"] != error["file"]:
		return false
	return error["file"] in _test_code or error["function"] == "_run_test"


func _is_in_project(frame: Dictionary) -> bool:
	var file: String = frame["file"]
	var is_framework := file.begins_with(GdtDriver.ADDON) or file.begins_with("res://addons/gdextest/")
	return file.begins_with("res://") and not is_framework


func _lineage(test_class: RefCounted) -> Array[GDScript]:
	var scripts: Array[GDScript] = [test_class.load_script()]
	while scripts[-1].get_base_script():
		scripts.append(scripts[-1].get_base_script())
	return scripts
