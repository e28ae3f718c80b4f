extends RefCounted
## The text of failures.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Compare := preload("compare.gd")
const GdtPrinter := preload("printer.gd")
const GdtDifferences := preload("differences.gd")
## How many characters a value gets in a message, how many in the tool's diff, and how many a whole message gets.
const ROOM_IN_MESSAGE := 2000
const ROOM_IN_DIFF := 16000
const LONGEST_MESSAGE := 32000


## The fact for a failure, placed at the innermost line of `stack` that the user wrote.
## Files named `*_support.gd` hold the user's own assertions, so their caller is the better place.
static func failure(message: String, stack: Array) -> Dictionary:
	message = GdtPrinter.shorten(message, LONGEST_MESSAGE)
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
	if Run.native_caller:
		return [Run.native_caller]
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


static func code(value: Variant) -> String:
	return GdtPrinter.new(value, ROOM_IN_MESSAGE).text


## `str(value)`, or as much of it as fits in a message.
static func plain(value: Variant) -> String:
	if typeof(value) >= TYPE_DICTIONARY and _is_cut(value):
		return code(value)
	return GdtPrinter.shorten(str(value), ROOM_IN_MESSAGE)


## The `actual` and `expected` for the tool's diff. Of values that are too large, these are the parts that differ.
static func sides(actual: Variant, expected: Variant, equal := Callable()) -> Dictionary:
	var found := GdtPrinter.new(actual, ROOM_IN_DIFF)
	var wanted := GdtPrinter.new(expected, ROOM_IN_DIFF)
	if found.is_cut or wanted.is_cut:
		if Compare.is_text(actual) and Compare.is_text(expected):
			return text_sides(actual, expected)
		var differing := GdtDifferences.new(actual, expected, equal).sides()
		if differing["actual"]:
			return differing
	return {"actual": found.text, "expected": wanted.text}


static func text_sides(actual: String, expected: String) -> Dictionary:
	var index := GdtDifferences.first_in_text(actual, expected)
	var whole := {"actual": actual, "expected": expected}
	if maxi(actual.length(), expected.length()) > ROOM_IN_DIFF:
		for side: String in whole:
			whole[side] = GdtDifferences.excerpt(whole[side], index, ROOM_IN_MESSAGE)
	return whole


## Lines to add to a message that shows both values, if it has no room for all of them.
static func hidden_differences(actual: Variant, expected: Variant, equal := Callable()) -> String:
	if not (_is_cut(actual) or _is_cut(expected)):
		return ""
	if Compare.is_text(actual) and Compare.is_text(expected):
		var index := GdtDifferences.first_in_text(actual, expected)
		var parts := [expected, actual].map(GdtDifferences.excerpt.bind(index, GdtDifferences.ROOM))
		return fill("\nat character %s: expected %s, got %s", [index] + parts)
	var lines := GdtDifferences.new(actual, expected, equal).lines()
	return "\n" + "\n".join(lines) if lines else ""


## `source` is the text of a rewritten `assert()`, and empty for the other assertions.
static func fail_comparison(actual: Variant, operator: String, expected: Variant, msg: String, source: String) -> bool:
	var message: String
	if source:
		message = assert_heading(source, msg) + fill("\nleft: %s\nright: %s", [actual, expected])
	elif msg:
		message = msg.format({"actual": plain(actual), "expected": plain(expected)})
	else:
		var relation := "" if operator == "==" else "a value %s " % operator
		message = "expected %s%s, got %s" % [relation, code(expected), code(actual)]
	if operator != "==":
		return Run.fail(message)
	if source or not msg:
		var lines := GdtDifferences.new(actual, expected).lines()
		message += "\n" + "\n".join(lines) if lines else hidden_differences(actual, expected)
	var are_strings := typeof(actual) == TYPE_STRING and typeof(expected) == TYPE_STRING
	if are_strings and ("\n" in actual or "\n" in expected):
		return Run.fail(message, text_sides(actual, expected))
	return Run.fail(message, sides(actual, expected))


static func misfit(function: Callable, arguments: Array) -> String:
	if not function.is_valid():
		return "the Callable given here is empty, or its object or method does not exist"
	var how := "with the arguments " + code(arguments) if arguments else "without arguments"
	return "the function given here cannot be called %s: check the number and types of its parameters" % how


static func assert_heading(source: String, msg: String) -> String:
	return "assert(%s) failed%s" % [source, ": " + msg if msg else ""]


static func _running_function() -> String:
	return Run.test.get_slice("[", 0).get_file()


## The user's frames, from the innermost to the test. Those further out only show what woke the test from a wait.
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


static func _is_cut(value: Variant) -> bool:
	return GdtPrinter.new(value, ROOM_IN_MESSAGE).is_cut
