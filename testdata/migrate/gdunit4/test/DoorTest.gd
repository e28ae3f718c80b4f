class_name DoorTest
extends GdUnitTestSuite
# The second word of each name is the test's outcome under gdUnit4.

const Door = preload("res://door.gd")

var door: Door


class Point:
	var x: int

	func _init(value: int) -> void:
		x = value


class Hinge:
	func angle() -> int:
		return 90


func before_test() -> void:
	door = auto_free(Door.new())
	add_child(door)


func runner() -> GdUnitSceneRunner:
	return scene_runner("res://door.tscn")


func test_pass_values() -> void:
	assert_int(2).is_even().is_between(1, 2)
	assert_str("Door").contains("oo").has_length(3, Comparator.GREATER_THAN)
	assert_object(Point.new(1)).is_equal(Point.new(1))
	assert_array([Point.new(1), Point.new(2)]).extract("x").contains_exactly(1, 2)
	assert_dict({"a": 1}).contains_keys("a").contains_key_value("a", 1)
	assert_vector(Vector2(1.09, 1.09)).is_equal_approx(Vector2.ONE, Vector2(0.1, 0.1))
	assert_failure(func() -> void: assert_bool(false).override_failure_message("mine").is_true()).is_failed()


func test_fail_float_is_no_int() -> void:
	assert_that(1.0).is_equal(1)


func test_fail_wrong_entry() -> void:
	assert_int("1").is_not_null()


func test_fail_equal_objects() -> void:
	assert_object(Point.new(1)).is_not_equal(Point.new(1))


func test_fail_events_that_only_match() -> void:
	var events := [InputEventKey.new(), InputEventKey.new()]
	for event: InputEventKey in events:
		event.keycode = KEY_A
	events[0].pressed = true
	assert_that(events[0]).is_equal(events[1])


func test_fail_second_item() -> void:
	assert_array(["a"]).contains("a", "b")


func test_pass_doubles() -> void:
	var fake: Door = mock(Door)
	do_return(7).on(fake).price(any_int())
	assert_int(fake.price(1)).is_equal(7)
	verify(fake).price(any_int())
	verify(fake, 0).is_locked()
	verify_no_more_interactions(fake)
	reset(fake)
	verify_no_interactions(fake)


func test_fail_verify_means_once() -> void:
	var fake: Door = mock(Door, CALL_REAL_FUNC)
	fake.is_locked()
	fake.is_locked()
	verify(fake).is_locked()


func test_fail_verify_means_these_arguments() -> void:
	var fake: Door = spy(door)
	fake.open("me")
	verify(fake).open()


func test_fail_callback_is_an_interaction() -> void:
	var fake: Door = spy(door)
	fake._process(1.0)
	verify_no_interactions(fake)


func test_pass_spy_of_a_scene() -> void:
	var fake: Door = spy(auto_free(load("res://door.tscn").instantiate()))
	fake._process(2.0)
	verify(fake)._process(2.0)
	assert_array([fake.weight, fake.get_child_count()]).is_equal([2.0, 1])


func test_pass_signals() -> void:
	monitor_signals(door, false)
	door.open("me")
	await assert_signal(door).is_emitted("opened", ["me"])
	await assert_signal(door).wait_until(20).is_not_emitted("opened", ["me"])
	door.open.call_deferred("you")
	assert_str(await await_signal_on(door, "opened")).is_equal("you")


func test_fail_signal_that_came() -> void:
	monitor_signals(door, false)
	door.open("me")
	await assert_signal(door).wait_until(20).is_not_emitted("opened", ["me"])


func test_fail_function_never_agrees() -> void:
	await assert_func(door, "is_locked").wait_until(20).is_false()


func test_pass_expected_error() -> void:
	await assert_error(func() -> void: push_error("hinge")).is_push_error("hinge")


func test_pass_scene() -> void:
	var scene := runner()
	var knob := scene.find_child("Knob")
	scene.simulate_action_pressed("ui_accept").simulate_action_press("ui_cancel")
	await scene.await_input_processed()
	assert_array([Input.is_action_pressed("ui_accept"), Input.is_action_pressed("ui_cancel")]).is_equal([false, true])
	scene.simulate_action_release("ui_cancel")
	assert_object(knob).is_not_null()


func test_pass_cases(name: String, sizes: Array, _test_parameters := [
	["a", [1]],
	["b", [1]],
]) -> void:
	assert_int(name.length()).is_in(sizes)


func test_skipped_by_argument(_do_skip := true, _skip_reason := "not today") -> void:
	fail("ran")


func test_fail_times_out(_timeout := 50) -> void:
	await await_millis(30000)


func test_fail_some_fuzzed_value(fuzzer := Fuzzers.rangei(0, 3), _fuzzer_iterations := 500) -> void:
	assert_int(fuzzer.next_value()).is_less(3)


func test_fail_odd_fuzzer_gives_even_values(fuzzer := Fuzzers.oddi(1, 7), _fuzzer_iterations := 500) -> void:
	assert_int(fuzzer.next_value()).is_odd()


func test_pass_fuzzed(fuzzer := Fuzzers.rangev2(Vector2.ZERO, Vector2.ONE), _fuzzer_iterations := 20) -> void:
	assert_vector(fuzzer.next_value()).is_equal_approx(Vector2(0.5, 0.5), Vector2(0.5, 0.5))


func test_pass_inner_class_of_a_named_suite() -> void:
	assert_int(mock(Hinge).angle()).is_zero()
