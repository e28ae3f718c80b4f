extends GdUnitTestSuite

var lock: Lock
var pins := 0


class Inspector:
	static func expect_one(suite: Variant, value: Variant) -> void:
		suite.assert_that(value).is_equal(1)


func before() -> void:
	push_error("in a hook")


func before_test() -> void:
	lock = auto_free(Lock.new("me"))
	pins += 1


func test_pass_pushed_and_engine_errors() -> void:
	push_error("hinge")
	assert_object(lock.get_node("Missing")).is_null()


func test_fail_script_error() -> void:
	lock.breaks_when_processed = true
	lock._process(0.0)


func test_fail_script_error_after_the_test() -> void:
	lock.breaks_when_processed = true
	add_child(lock)


func test_fail_error_that_comes_a_moment_later() -> void:
	await assert_error(func() -> void: (func() -> void: push_error("late")).call_deferred()).is_success()


func test_pass_engine_error_is_a_pushed_error() -> void:
	await assert_error(lock.get_node.bind("Missing")).is_push_error(any())


func test_fail_bound_becomes_an_int() -> void:
	var bound: Variant = 2.5
	assert_int(2).is_less(bound)


func test_fail_script_error_from_a_check_of_another_type() -> void:
	assert_that("a").is_less("b")


func test_fail_null_is_no_text() -> void:
	assert_str(null).is_equal(null)


func test_fail_name_among_numbers() -> void:
	assert_array([1, 2]).not_contains(&"a")


func test_fail_null_hides_a_key() -> void:
	assert_dict({"a": null}).is_not_equal({"b": 1})


func test_fail_no_class_is_nameless() -> void:
	assert_object(auto_free(load("res://door.gd").new())).is_inheriting("")


func test_fail_array_is_no_tuple() -> void:
	assert_array([lock]).extractv(extr("maker"), extr("turns")).contains_exactly([["me", 0]])


func test_pass_single_tuple() -> void:
	assert_array([lock]).extractv(extr("maker"), extr("turns")).contains(tuple("me", 0))


func test_fail_no_assertion_is_no_success() -> void:
	assert_failure(func() -> void: pass).is_success()


func test_fail_signal_arguments_are_not_copied() -> void:
	var pins := [1]
	monitor_signals(lock, false)
	lock.turned.emit(pins)
	pins.clear()
	await assert_signal(lock).wait_until(20).is_emitted("turned", [[1]])


func test_fail_first_frame_has_not_run() -> void:
	add_child(lock)
	await await_idle_frame()
	assert_int(lock.process_steps).is_equal(1)


func test_pass_frames() -> void:
	var runner := scene_runner(lock)
	await runner.simulate_frames(3)
	assert_int(lock.process_steps).is_equal(2)
	await runner.set_time_factor(2).simulate_frames(4)
	assert_array([lock.process_steps, Engine.physics_ticks_per_second]).is_equal([4, 120])


func test_fail_root_gets_input_twice() -> void:
	scene_runner(lock).simulate_key_press(KEY_A)
	assert_int(lock.presses).is_equal(1)


func test_pass_key_is_down_for_a_frame() -> void:
	scene_runner(lock).simulate_key_pressed(KEY_A)
	assert_bool(Input.is_key_pressed(KEY_A)).is_true()
	await await_idle_frame()
	assert_bool(Input.is_key_pressed(KEY_A)).is_false()


func test_pass_touch_drag() -> void:
	var runner := scene_runner(lock)
	await runner.simulate_screen_touch_drag_drop(0, Vector2.ZERO, Vector2(8, 0), 0.02)
	assert_bool(Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT)).is_false()


func test_pass_rows_are_not_passed(size: int, test_parameters := [[1], [2]]) -> void:
	assert_array(test_parameters).is_empty()
	assert_int(size).is_between(1, 2)


func test_pass_rows_are_read_after_the_hook(given: Variant, sizes: Array[int], _test_parameters := [[lock, [pins]]]) -> void:
	assert_object(given).is_same(lock)
	assert_array(sizes).is_equal([pins])


func test_fail_row_is_not_stale(count: int, _test_parameters := [[pins]]) -> void:
	assert_int(count).is_less(pins)


func test_fail_assertion_by_a_helper() -> void:
	Inspector.expect_one(self, 1.0)


func test_pass_assertion_by_a_helper() -> void:
	Inspector.expect_one(self, 1)


func test_pass_classes_of_chains() -> void:
	assert_object(assert_that([])).is_instanceof(GdUnitArrayAssert).is_instanceof(GdUnitAssert)


func test_fail_class_of_another_chain() -> void:
	var chain: Variant = assert_that(1)
	assert_bool(chain is GdUnitStringAssert).is_true()


func test_pass_null_is_neither_empty_nor_zero() -> void:
	assert_array(null).is_not_empty()
	assert_int(null).is_not_zero()


func test_pass_suite_given_as_a_node() -> void:
	lock.fit_to(self)
	assert_object(lock.get_parent()).is_not_null()


func test_fail_item_is_wanted_twice() -> void:
	assert_array([1, 2]).contains(1, 1)


func test_fail_item_is_wanted_twice_in_any_order() -> void:
	assert_array([1, 2, 2]).contains_exactly_in_any_order(2, 1, 1)


func test_pass_item_is_there_twice() -> void:
	assert_array([1, 2, 1]).contains(1, 1).contains_exactly_in_any_order(2, 1)


func test_fail_engine_class_against_an_object() -> void:
	assert_object(lock).is_not_equal(Node)


func test_fail_function_that_is_not_there() -> void:
	assert_func(lock, "shut")


func test_pass_runner_for_a_node_in_the_tree() -> void:
	add_child(lock)
	assert_object(scene_runner(lock).scene()).is_same(lock)


func fit_to(_label: String) -> void:
	pass
