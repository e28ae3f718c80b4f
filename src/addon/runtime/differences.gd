extends RefCounted
## Finds where two values differ, at a cost that stays small however large they are.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Compare := preload("compare.gd")
const Nested := preload("nested.gd")
const GdtPrinter := preload("printer.gd")
const MAX_SHOWN := 50
const MAX_COUNTED := 1000
## The room for each value or path in a line.
const ROOM := 200
## Equal stretches of this length are passed over by the engine, which is far quicker than a loop.
const STRETCH := 4096

var _lines: PackedStringArray = []
var _sides := {"actual": "", "expected": ""}
var _count := 0
var _equal: Callable


## `equal` may accept an actual and an expected item that are not strictly equal.
func _init(actual: Variant, expected: Variant, equal := Callable()) -> void:
	_equal = equal
	if not _are_alike(actual, expected):
		return
	if Nested.is_plain(actual) or Nested.is_plain(expected):
		_compare(actual, expected, "")
	else:
		_follow(actual, expected, Nested.path_to_difference(actual, expected))


## The index of the first character that differs.
static func first_in_text(a: String, b: String) -> int:
	var index := 0
	var length := mini(a.length(), b.length())
	while index + STRETCH < length and a.substr(index, STRETCH) == b.substr(index, STRETCH):
		index += STRETCH
	while index < length and a[index] == b[index]:
		index += 1
	return index


## At most `room` characters of `text`, from a little before `index`.
static func excerpt(text: String, index: int, room: int) -> String:
	if text.length() <= room:
		return text
	var start := maxi(0, index - mini(room >> 2, ROOM))
	return ("…" if start > 0 else "") + text.substr(start, room) + ("…" if start + room < text.length() else "")


func lines() -> PackedStringArray:
	if _count <= MAX_SHOWN:
		return _lines
	return _lines + PackedStringArray(["and %s%d more" % ["at least " if _is_done() else "", _count - MAX_SHOWN]])


## The `actual` and the `expected` side of each line, for the tool to show in place of values that are too large.
func sides() -> Dictionary:
	return {"actual": _sides["actual"].trim_suffix("\n"), "expected": _sides["expected"].trim_suffix("\n")}


static func _are_alike(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) and typeof(a) >= TYPE_DICTIONARY


static func _code(value: Variant) -> String:
	return GdtPrinter.new(value, ROOM).text


func _is_done() -> bool:
	return _count >= MAX_COUNTED


func _compare(actual: Variant, expected: Variant, path: String) -> void:
	if actual is Dictionary:
		_compare_keys(actual, expected, expected, path)
		var is_extra := func(key: Variant) -> bool: return not expected.has(key)
		_compare_keys(actual, expected, actual.keys().filter(is_extra), path)
		return
	var size := maxi(actual.size(), expected.size())
	for start in range(0, size, STRETCH):
		var end := mini(start + STRETCH, size)
		if not _is_done() and actual.slice(start, end) != expected.slice(start, end):
			_compare_keys(actual, expected, range(start, end), path)


func _compare_keys(actual: Variant, expected: Variant, keys: Variant, path: String) -> void:
	for key: Variant in keys:
		if _is_done():
			return
		var is_in_both := Nested.has_key(actual, key) and Nested.has_key(expected, key)
		if is_in_both and [actual[key]] == [expected[key]]:
			continue
		if is_in_both and _are_alike(actual[key], expected[key]):
			_compare(actual[key], expected[key], "%s[%s]" % [path, _code(key)])
		elif not (is_in_both and _equal.is_valid() and _equal.call(actual[key], expected[key])):
			_add(actual, expected, key, path)


func _follow(actual: Variant, expected: Variant, keys: Array) -> void:
	var path := ""
	for key: Variant in keys.slice(0, -1):
		path += "[%s]" % _code(key)
		actual = actual[key]
		expected = expected[key]
	if keys:
		_add(actual, expected, keys.back(), path)


func _add(actual: Variant, expected: Variant, key: Variant, path: String) -> void:
	_count += 1
	if _count > MAX_SHOWN:
		return
	var place := GdtPrinter.shorten("%s[%s]" % [path, _code(key)], ROOM)
	var found := _code(actual[key]) if Nested.has_key(actual, key) else ""
	var wanted := _code(expected[key]) if Nested.has_key(expected, key) else ""
	if found and wanted and Compare.is_text(actual[key]) and Compare.is_text(expected[key]):
		if maxi(actual[key].length(), expected[key].length()) > ROOM:
			var index := first_in_text(actual[key], expected[key])
			place += " at character %d" % index
			found = _code(excerpt(actual[key], index, ROOM - 2))
			wanted = _code(excerpt(expected[key], index, ROOM - 2))
	if found.is_empty():
		_lines.append("%s: missing, expected %s" % [place, wanted])
	elif wanted.is_empty():
		_lines.append("%s: extra, got %s" % [place, found])
	else:
		_lines.append("%s: expected %s, got %s" % [place, wanted, found])
	_sides["actual"] += "%s: %s\n" % [place, found if found else "nothing"]
	_sides["expected"] += "%s: %s\n" % [place, wanted if wanted else "nothing"]
