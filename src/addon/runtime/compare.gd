extends RefCounted
## Comparisons that answer for any two values, where GDScript's operators raise an error.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "inferred_declaration")

const Run := preload("run.gd")


static func equal(a: Variant, b: Variant) -> bool:
	if typeof(a) == typeof(b) and (typeof(a) == TYPE_ARRAY or typeof(a) == TYPE_DICTIONARY):
		return Run.module(&"nested").equal(a, b)
	return (are_comparable(a, b) or typeof(a) == TYPE_NIL or typeof(b) == TYPE_NIL) and a == b


static func check(actual: Variant, operator: String, expected: Variant, msg: String, source: String = "") -> bool:
	if holds(actual, operator, expected):
		Run.assertions += 1
		return true
	return Run.module(&"describe").fail_comparison(actual, operator, expected, msg, source)


static func holds(a: Variant, operator: String, b: Variant) -> bool:
	if operator == "==" or operator == "!=":
		return equal(a, b) == (operator == "==")
	if not are_comparable(a, b):
		return false
	if operator[0] == "<":
		return a < b if operator == "<" else a <= b
	return a > b if operator == ">" else a >= b


static func is_number(value: Variant) -> bool:
	return typeof(value) == TYPE_INT or typeof(value) == TYPE_FLOAT


static func is_text(value: Variant) -> bool:
	return typeof(value) == TYPE_STRING or typeof(value) == TYPE_STRING_NAME


## A forgotten `()` or a null is neither true nor false, so only what converts to `bool` counts.
static func is_bool(value: Variant, wanted: bool) -> bool:
	return (typeof(value) == TYPE_BOOL or is_number(value)) and bool(value) == wanted


static func is_null(value: Variant) -> bool:
	return typeof(value) == TYPE_NIL or (typeof(value) == TYPE_OBJECT and not is_instance_valid(value))


static func are_comparable(a: Variant, b: Variant) -> bool:
	return typeof(a) == typeof(b) or (is_number(a) and is_number(b)) or (is_text(a) and is_text(b))
