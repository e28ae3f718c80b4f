extends RefCounted
## Assertions on values. They are static, so that one definition serves [GdTest] and [Gdt].
##
## A failure is recorded and the test goes on. Each returns whether it held, and `msg` replaces the default text.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

# Suites inherit these names, so they must not be ones that a suite would choose.
const _GDT_RUN := preload("../runtime/run.gd")
const _GDT_COMPARE := preload("../runtime/compare.gd")
# The engine keeps the parsed form of scripts that refer to each other in a cycle. Without this one, it would parse
# the whole API again for each suite that it loads.
const _GDT_CYCLE := preload("../gd_test.gd")


## `actual == expected`. `{actual}` and `{expected}` in `msg` are filled in, as in the other comparisons.
static func assert_eq(actual: Variant, expected: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, "==", expected, msg)


static func assert_ne(actual: Variant, expected: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, "!=", expected, msg)


static func assert_lt(actual: Variant, bound: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, "<", bound, msg)


static func assert_lte(actual: Variant, bound: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, "<=", bound, msg)


static func assert_gt(actual: Variant, bound: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, ">", bound, msg)


static func assert_gte(actual: Variant, bound: Variant, msg := "") -> bool:
	return _GDT_COMPARE.check(actual, ">=", bound, msg)


static func assert_true(cond: Variant, msg := "") -> bool:
	return _GDT_RUN.check(_GDT_COMPARE.is_bool(cond, true), msg, "expected true, got %s", [cond])


static func assert_false(cond: Variant, msg := "") -> bool:
	return _GDT_RUN.check(_GDT_COMPARE.is_bool(cond, false), msg, "expected false, got %s", [cond])


## A freed object counts as null.
static func assert_null(value: Variant, msg := "") -> bool:
	return _GDT_RUN.check(_GDT_COMPARE.is_null(value), msg, "expected null, got %s", [value])


static func assert_not_null(value: Variant, msg := "") -> bool:
	return _GDT_RUN.check(not _GDT_COMPARE.is_null(value), msg, "expected a value, got %s", [value])


## The same object, array or dictionary, and not merely an equal one.
static func assert_same(actual: Variant, expected: Variant, msg := "") -> bool:
	return _GDT_RUN.check(is_same(actual, expected), msg, "expected %s to be the same as %s", [actual, expected])


static func assert_not_same(actual: Variant, expected: Variant, msg := "") -> bool:
	return _GDT_RUN.check(not is_same(actual, expected), msg, "expected another value than %s itself", [expected])


## Numbers, vectors, colours, rectangles or transforms at most `tolerance` apart.
static func assert_approx(actual: Variant, expected: Variant, tolerance := 1e-6, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").near(actual, expected, tolerance, true, msg)


static func assert_almost_eq(actual: Variant, expected: Variant, tolerance := 1e-6, msg := "") -> bool:
	return assert_approx(actual, expected, tolerance, msg)


static func assert_almost_ne(actual: Variant, expected: Variant, tolerance := 1e-6, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").near(actual, expected, tolerance, false, msg)


static func assert_vec2_approx(a: Vector2, b: Vector2, tolerance := 1e-5, msg := "") -> bool:
	return assert_approx(a, b, tolerance, msg)


static func assert_vec3_approx(a: Vector3, b: Vector3, tolerance := 1e-5, msg := "") -> bool:
	return assert_approx(a, b, tolerance, msg)


static func assert_vec4_approx(a: Vector4, b: Vector4, tolerance := 1e-5, msg := "") -> bool:
	return assert_approx(a, b, tolerance, msg)


static func assert_color_approx(a: Color, b: Color, tolerance := 1e-5, msg := "") -> bool:
	return assert_approx(a, b, tolerance, msg)


static func assert_rect2_approx(a: Rect2, b: Rect2, tolerance := 1e-5, msg := "") -> bool:
	return assert_approx(a, b, tolerance, msg)


## Both ends are included.
static func assert_between(value: Variant, low: Variant, high: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").between(value, low, high, true, msg)


static func assert_not_between(value: Variant, low: Variant, high: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").between(value, low, high, false, msg)


## `value in collection`: an element, a dictionary key or a substring.
static func assert_has(collection: Variant, value: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").has(collection, value, true, msg)


static func assert_not_has(collection: Variant, value: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").has(collection, value, false, msg)


## `klass` is a script, an engine class or a `TYPE_*` constant.
static func assert_is(obj: Variant, klass: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").instance(obj, klass, true, msg)


static func assert_is_not(obj: Variant, klass: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").instance(obj, klass, false, msg)


static func assert_typeof(value: Variant, type: int, msg := "") -> bool:
	return _GDT_RUN.check(typeof(value) == type, msg, "expected the type %s, got %s", [type_string(type), value])


static func assert_not_typeof(value: Variant, type: int, msg := "") -> bool:
	return _GDT_RUN.check(typeof(value) != type, msg, "expected another type than that of %s", [value])


static func assert_string_contains(s: Variant, part: String, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").text(s, &"contains", part, true, "contain", msg)


static func assert_string_starts_with(s: Variant, part: String, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").text(s, &"begins_with", part, true, "start with", msg)


static func assert_string_ends_with(s: Variant, part: String, msg := "") -> bool:
	return _GDT_RUN.module(&"measure").text(s, &"ends_with", part, true, "end with", msg)


## Holds when `checks` records no failure.
static func assert_all(checks: Callable) -> bool:
	var caught := _GDT_RUN.intercept(_GDT_RUN.call_now.bind(checks))
	for fact: Dictionary in caught:
		_GDT_RUN.fail("", fact)
	return caught.is_empty()


## Holds when `checks` records a failure, one containing `text`. For testing assertions of your own.
static func assert_fails(checks: Callable, text := "", msg := "") -> bool:
	var messages := _GDT_RUN.intercept(checks).map(func(fact: Dictionary) -> String: return fact["message"])
	var found := messages.any(func(message: String) -> bool: return text.is_empty() or text in message)
	return _GDT_RUN.check(found, msg, "expected a failure containing %s, got %s", [text, messages])


static func fail(msg := "explicit fail") -> void:
	_GDT_RUN.fail(msg)


## Counts as an assertion, for a test whose point is that it gets this far.
static func pass_test(_msg := "") -> void:
	_GDT_RUN.assertions += 1


## Marks the test as unfinished. It does not stop the test, but voids the checks that follow.
static func pending(msg := "not yet implemented") -> void:
	_GDT_RUN.skip(msg, true)


## Marks the test as skipped. It does not stop the test, but voids the checks that follow.
## In `before_all` or `before_each` it keeps the tests from running.
static func skip(msg := "") -> void:
	_GDT_RUN.skip(msg, false)
