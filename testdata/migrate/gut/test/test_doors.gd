extends DoorTestBase
# The second word of each name is the test's outcome under GUT.

var runs = 0


func ftest_helper():
	return 1


func before():
	fail_test("not a hook")


func test_pass_values():
	runs += ftest_helper()
	assert_eq(1, 1.0, str(7))
	assert_true(door.is_locked(), "assert_true(in a string)")
	assert_false(1 > door.weight + 2)
	assert_ne(door, null)
	assert_almost_eq(Vector2(1.09, 1.09), Vector2.ONE, Vector2(0.1, 0.1))
	assert_not_between(1, 1, 2)
	assert_string_contains("Door", "dOO", false)
	assert_does_not_have([1], 2)
	assert_is(self, DoorTestBase)
	self.assert_file("res://door.gd")


func test_pass_shares_its_instance():
	assert_eq(runs, 1)


func test_fail_number_is_not_true():
	assert_true([1].size())


func test_fail_unrelated_types_do_not_differ():
	assert_ne(1, "1")


func test_fail_empty_part():
	assert_string_contains("door", "")


func test_fail_explicitly(): fail_test("no")


func test_fail_after_pending():
	pending("later")
	assert_eq(1, 2)


func test_skipped_pending():
	pending("later")


func test_pass_signals_look_back():
	watch_signals(door)
	door.open("me")
	assert_signal_emitted(door, "opened")
	assert_signal_emit_count(door.opened, 1)
	assert_signal_emitted_with_parameters(door, "opened", ["me"])


func test_fail_signal_that_came():
	watch_signals(door)
	door.open()
	assert_signal_not_emitted(door, "opened")


func test_fail_signal_that_comes_too_late():
	watch_signals(door)
	door.open.call_deferred()
	assert_signal_emitted(door, "opened")


func test_pass_waits():
	await wait_frames(2, "a message")
	await wait_idle_frames(1)
	await yield_to(door, "opened", 0.02)
	assert_signal_not_emitted(door, "opened")
	var came = await wait_until(func(): return door.weight > 0, 5)
	assert_true(came)


func test_pass_is_a_node():
	var child = autofree(Node.new())
	add_child(child)
	assert_eq(child.get_tree(), get_tree())
	remove_child(child)


func test_pass_doubles():
	var fake = double(Door).new()
	stub(fake, "price").to_return(1)
	stub(fake, "price").to_return(2).when_passed(9)
	stub(fake.is_locked).to_call_super()
	assert_eq([fake.price(0), fake.price(9), fake.is_locked()], [1, 2, true])
	assert_called(fake, "price", [9])
	assert_called_count(fake.price, 2)


func test_fail_call_with_other_arguments():
	var fake = partial_double(Door).new()
	fake.price(1)
	assert_called(fake, "price", [2])


func test_pass_expected_error():
	push_error("The Hinge broke")
	assert_push_error("hinge")


func test_fail_one_error_too_many():
	push_error("hinge")
	push_error("hinge")
	assert_push_error("hinge")


func test_pass_cases(row = use_parameters([["a", [1]], ["b", [1]]])):
	assert_eq(row[1], [1])


class TestKnob:
	extends GutTest

	func test_fail_inner():
		assert_eq(1, 2)


class TestSkipped extends GutTest:
	func should_skip_script():
		return "not today"

	func test_skipped_inner():
		fail_test("ran")
