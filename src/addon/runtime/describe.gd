extends RefCounted
## The text of failures.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const MAX_DEPTH := 8
const MAX_DIFFERENCES := 50


## The fact for a failure, placed at the innermost line of `stack` that the user wrote.
## Files named `*_support.gd` hold the user's own assertions, so their caller is the better place.
static func failure(message: String, stack: Array) -> Dictionary:
	var frames := _users_frames(stack)
	while frames.size() > 1 and frames[0]["source"].ends_with("_support.gd"):
		frames.pop_front()
	var place: Dictionary = frames.pop_front() if frames else definition_of(_running_function())[0]
	for frame: Dictionary in frames:
		if frame["source"] != place["source"] or frame["line"] != place["line"]:
			message += "\ncalled from %s:%d" % [frame["source"], frame["line"]]
	return {"fact": "failure", "message": message, "file": place["source"], "line": place["line"]}


## A stack that points at `function` in the running suite, for failures that no line of it raised.
static func definition_of(function: String) -> Array:
	var declaring: GDScript = load(Run.suite) if Run.suite else null
	var pattern := RegEx.create_from_string(r"(?m)^[ \t]*(static )?func +%s *\(" % function)
	while declaring:
		var found := pattern.search(declaring.source_code)
		if found:
			var line := declaring.source_code.left(found.get_start()).count("\n") + 1
			return [{"source": declaring.resource_path, "line": line}]
		declaring = declaring.get_base_script()
	return [{"source": Run.suite, "line": 1}]


static func fill(template: String, values: Array) -> String:
	return template % values.map(code) if values else template


## `value` as it would be written in a script, so that `"1"`, `1` and `1.0` differ.
static func code(value: Variant, depth: int = 0) -> String:
	match typeof(value):
		TYPE_OBJECT:
			return _object(value) if is_instance_valid(value) else "<freed object>"
		TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			return str(value)
		TYPE_ARRAY, TYPE_DICTIONARY:
			return _container(value, depth + 1) if depth < MAX_DEPTH else "..."
		TYPE_STRING:
			return '"%s"' % value.json_escape()
	return var_to_str(value)


## `source` is the text of a rewritten `assert()`, and empty for the other assertions.
static func fail_comparison(actual: Variant, operator: String, expected: Variant, msg: String, source: String) -> bool:
	var shown := {"actual": code(actual), "expected": code(expected)}
	var lines: Array[String] = []
	if source:
		lines = [assert_heading(source, msg), "left: " + shown["actual"], "right: " + shown["expected"]]
	elif msg:
		lines = [msg.format({"actual": str(actual), "expected": str(expected)})]
	else:
		var relation := "" if operator == "==" else "a value %s " % operator
		lines = ["expected %s%s, got %s" % [relation, shown["expected"], shown["actual"]]]
	if operator != "==":
		return Run.fail("\n".join(lines))
	if source or not msg:
		var differences := _differences(actual, expected, "", 0)
		lines.append_array(differences.slice(0, MAX_DIFFERENCES))
		if differences.size() > MAX_DIFFERENCES:
			lines.append("and %d more" % (differences.size() - MAX_DIFFERENCES))
	if typeof(actual) == TYPE_STRING and typeof(expected) == TYPE_STRING and "\n" in actual + expected:
		shown = {"actual": actual, "expected": expected}
	return Run.fail("\n".join(lines), shown)


static func misfit(function: Callable, arguments: Array) -> String:
	if not function.is_valid():
		return "the Callable given here is empty, or its object or method does not exist"
	var how := "with the arguments " + code(arguments) if arguments else "without arguments"
	return "the function given here cannot be called %s: check the number and types of its parameters" % how


static func assert_heading(source: String, msg: String) -> String:
	return "assert(%s) failed%s" % [source, ": " + msg if msg else ""]


static func _running_function() -> String:
	return Run.test.get_slice("[", 0).get_file()


## Below the test, or below what resumes it, the stack only shows what happened to wake it.
static func _users_frames(stack: Array) -> Array:
	var frames := []
	for frame: Dictionary in stack:
		var source: String = frame["source"]
		if source.begins_with("res://") and not source.begins_with(Run.ADDON):
			frames.append(frame)
			if frame.get("function") == _running_function():
				break
		elif frames and source.get_file() in ["provider.gd", "group.gd", "clock.gd"]:
			break
	return frames


static func _object(object: Object) -> String:
	if object is Script:
		var script: Script = object
		if script.get_global_name() or script.resource_path:
			return str(script.get_global_name()) if script.get_global_name() else script.resource_path
	return str(object)


static func _container(container: Variant, depth: int) -> String:
	var parts: PackedStringArray = []
	for item: Variant in container:
		var value := ": " + code(container[item], depth) if container is Dictionary else ""
		parts.append(code(item, depth) + value)
	return ("{%s}" if container is Dictionary else "[%s]") % ", ".join(parts)


static func _are_like_containers(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and typeof(a) >= TYPE_DICTIONARY


static func _entries(container: Variant) -> Dictionary:
	if container is Dictionary:
		return container
	var entries := {}
	for index: int in container.size():
		entries[index] = container[index]
	return entries


static func _differences(actual: Variant, expected: Variant, path: String, depth: int) -> Array[String]:
	var lines: Array[String] = []
	if not _are_like_containers(actual, expected):
		return lines
	var found := _entries(actual)
	var wanted := _entries(expected)
	for key: Variant in wanted:
		var place := "%s[%s]" % [path, code(key)]
		if not found.has(key):
			lines.append("%s: missing, expected %s" % [place, code(wanted[key])])
		elif _are_like_containers(found[key], wanted[key]) and depth < MAX_DEPTH:
			lines.append_array(_differences(found[key], wanted[key], place, depth + 1))
		elif [found[key]] != [wanted[key]]:
			lines.append("%s: expected %s, got %s" % [place, code(wanted[key]), code(found[key])])
	for key: Variant in found:
		if not wanted.has(key):
			lines.append("%s[%s]: extra, got %s" % [path, code(key), code(found[key])])
	return lines
