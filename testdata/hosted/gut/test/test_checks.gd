extends "contract.gd"

const Door := preload("../door.gd")

var _suite_hooks := 0


func before_all() -> void:
	_suite_hooks += 1


func before_each() -> void:
	push_error("GUT does not mind this in a hook")


func test_hooks_ran_once() -> void:
	assert_eq([_suite_hooks, Engine.get_meta("pre_runs")], [1, 1])
	assert_true(is_inside_tree())


func test_fails() -> void:
	assert_eq(1, 2, "one is not two")


func test_pending() -> void:
	pending("later")


func test_without_a_check() -> void:
	pass


func test_double() -> void:
	var door: Node = double(Door).new()
	stub(door, "width").to_return(5)
	assert_eq(door.width(), 5)
	assert_eq(get_double_strategy(), DOUBLE_STRATEGY.INCLUDE_NATIVE)


func test_waits() -> void:
	var door: Node = add_child_autoqfree(Door.new())
	await wait_seconds(0.02)
	assert_eq(door.width(), 2)


func test_claims_an_error() -> void:
	push_error("jammed")
	assert_push_error("jammed")


func test_unclaimed_error_fails() -> void:
	push_error("stuck")
	pass_test("no matter")


func test_cases(number: int = use_parameters([1, 2, 3])) -> void:
	assert_ne(number, 2)


func test_first_case_fails(number: int = use_parameters([1, 2])) -> void:
	assert_eq(number, 2)


func test_forgets_its_parameters(_number: int = 1) -> void:
	pass_test("no matter")


class TestInner:
	extends GutTest

	var _is_prepared := false

	func before_all() -> void:
		_is_prepared = true

	func test_has_its_own_hooks() -> void:
		assert_true(_is_prepared)

	func after_all() -> void:
		fail_test("left untidy")


class TestSkipped:
	extends GutTest

	func should_skip_script():
		return "not here"

	func test_never_runs() -> void:
		fail_test("ran")
