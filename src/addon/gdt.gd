class_name Gdt
extends GdTest
## Everything in [GdTest] for use from any script, with fluent chains, matchers, property tests and benchmarks.
##
## Outside a test run the assertions record nothing.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const _GDT_CHAIN := preload("api/chain.gd")
const _GDT_SIGNAL_CHAIN := preload("api/signal_chain.gd")


## A plugin that hears about the tests of its engine.
class GdtReporter:
	func on_run_start(_total_tests: int) -> void:
		pass

	func on_test_start(_file: String, _name: String) -> void:
		pass

	func on_test_pass(_file: String, _name: String, _us: int) -> void:
		pass

	func on_test_fail(_file: String, _name: String, _us: int, _failures: Array) -> void:
		pass

	func on_test_skip(_file: String, _name: String, _message: String) -> void:
		pass

	func on_test_error(_file: String, _name: String, _message: String) -> void:
		pass

	func on_run_end(_passed: int, _failed: int, _skipped: int) -> void:
		pass


## A plugin whose hooks run for every suite and test. Each may await.
class GdtFixture:
	func before_suite() -> void:
		pass

	func after_suite() -> void:
		pass

	func before_each() -> void:
		pass

	func after_each() -> void:
		pass


static func expect(cond: Variant, msg := "") -> bool:
	return assert_true(cond, msg)


static func expect_eq(actual: Variant, expected: Variant, msg := "") -> bool:
	return assert_eq(actual, expected, msg)


static func expect_ne(actual: Variant, expected: Variant, msg := "") -> bool:
	return assert_ne(actual, expected, msg)


static func expect_lt(actual: Variant, bound: Variant, msg := "") -> bool:
	return assert_lt(actual, bound, msg)


static func expect_lte(actual: Variant, bound: Variant, msg := "") -> bool:
	return assert_lte(actual, bound, msg)


static func expect_gt(actual: Variant, bound: Variant, msg := "") -> bool:
	return assert_gt(actual, bound, msg)


static func expect_gte(actual: Variant, bound: Variant, msg := "") -> bool:
	return assert_gte(actual, bound, msg)


static func expect_approx(actual: Variant, expected: Variant, tolerance := 1e-6, msg := "") -> bool:
	return assert_approx(actual, expected, tolerance, msg)


static func expect_true(cond: Variant, msg := "") -> bool:
	return assert_true(cond, msg)


static func expect_false(cond: Variant, msg := "") -> bool:
	return assert_false(cond, msg)


static func expect_null(value: Variant, msg := "") -> bool:
	return assert_null(value, msg)


static func expect_not_null(value: Variant, msg := "") -> bool:
	return assert_not_null(value, msg)


static func assert_that(value: Variant) -> _GDT_CHAIN:
	return _GDT_CHAIN.new(value)


static func assert_bool(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_int(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_float(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_str(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_array(value: Variant) -> _GDT_CHAIN:
	return _GDT_CHAIN.new(value, 1e-6, true)


static func assert_dict(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_object(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_vector2(value: Variant) -> _GDT_CHAIN:
	return _GDT_CHAIN.new(value, 1e-5)


static func assert_vector3(value: Variant) -> _GDT_CHAIN:
	return _GDT_CHAIN.new(value, 1e-5)


static func assert_signal_of(obj: Object) -> _GDT_SIGNAL_CHAIN:
	return _GDT_SIGNAL_CHAIN.new(obj)


## Records an error for [method assert_push_error], without failing the test. Outside a run it prints the error.
static func push_error(msg: String) -> void:
	_GDT_RUN.module(&"errors").capture(msg, false)


static func push_warning(msg: String) -> void:
	_GDT_RUN.module(&"errors").capture(msg, true)


static func any() -> RefCounted:
	return _GDT_RUN.module(&"matcher").anything()


static func any_of_type(type: int) -> RefCounted:
	return _GDT_RUN.module(&"matcher").of_type(type)


static func any_int() -> RefCounted:
	return any_of_type(TYPE_INT)


static func any_float() -> RefCounted:
	return any_of_type(TYPE_FLOAT)


static func any_string() -> RefCounted:
	return any_of_type(TYPE_STRING)


static func any_bool() -> RefCounted:
	return any_of_type(TYPE_BOOL)


static func satisfying(fn: Callable) -> RefCounted:
	return _GDT_RUN.module(&"matcher").satisfying(fn)


## Matches text in which `regex`, a pattern or a [RegEx], is found.
static func matching(regex: Variant) -> RefCounted:
	return _GDT_RUN.module(&"matcher").matching(regex)


## Calls `check` with one value from each generator, `runs` times, and reports the smallest input that fails.
static func forall(generators: Array, check: Callable, runs := 100) -> bool:
	return _GDT_RUN.module(&"forall").check(generators, check, runs)


static func gen_int(min_value: int, max_value: int) -> RefCounted:
	return _GDT_RUN.module(&"generator").integers(min_value, max_value)


static func gen_float(min_value: float, max_value: float) -> RefCounted:
	return _GDT_RUN.module(&"generator").floats(min_value, max_value)


static func gen_string(max_len := 10) -> RefCounted:
	return _GDT_RUN.module(&"generator").strings(max_len)


static func gen_bool() -> RefCounted:
	return gen_choice([false, true])


static func gen_choice(choices: Array) -> RefCounted:
	return _GDT_RUN.module(&"generator").choices(choices)


## Times `callable`, and gives `mean_ms`, `median_ms`, `p95_ms`, `p99_ms`, `min_ms` and `max_ms`.
static func bench(callable: Callable, iterations := 100, label := "") -> Dictionary:
	return _GDT_RUN.module(&"bench").measure(callable, iterations, label)


## Like [method bench], for a `callable` that awaits. The time that it waits counts.
static func bench_async(callable: Callable, iterations := 10, label := "") -> Signal:
	return _GDT_RUN.module(&"bench").measure_async(callable, iterations, label)


static func assert_completes_in(result_or_callable: Variant, max_ms: float, msg := "") -> bool:
	return _GDT_RUN.module(&"bench").check_time(result_or_callable, max_ms, msg)


static func assert_faster_than(a: Variant, b: Variant, factor := 1.0, msg := "") -> bool:
	return _GDT_RUN.module(&"bench").check_faster(a, b, factor, msg)


## The failures that `checks` records, each with `message`, `file` and `line`. They do not fail the test.
static func capture_failures(checks: Callable) -> Array:
	return _GDT_RUN.intercept(checks)


## Like [method capture_failures], for a function that awaits.
static func capture_failures_async(checks: Callable) -> Signal:
	return _GDT_RUN.module(&"wait").intercept(checks)


## What `assert(cond, msg)` in a suite is rewritten to.
static func _assert(cond: Variant, source: String, msg := "") -> void:
	if cond:
		pass_test()
	else:
		fail(_GDT_RUN.module(&"describe").assert_heading(source, msg))


## What `assert(left == right, msg)` and the other comparisons are rewritten to.
static func _assert_compare(left: Variant, operator: String, right: Variant, source: String, msg := "") -> void:
	_GDT_COMPARE.check(left, operator, right, msg, source)
