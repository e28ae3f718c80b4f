extends GutTest

const Door = preload("res://door.gd")
const Inspector = preload("res://inspector.gd")
const Lock = preload("res://lock.gd")

enum Side { FRONT, BACK }

@export var side: Side


func test_fail_margin_as_a_message():
	assert_eq(1.0, 1.0, 0.01)


func test_fail_margin_of_another_type():
	assert_almost_ne(Vector2.ONE, Vector2i.ZERO, Vector2.ZERO)


func test_fail_deep_numbers_are_equal():
	assert_ne_deep(1, 1.0)


func test_fail_deep_texts_are_equal():
	assert_ne_deep({"a": ["b"]}, {"a": [&"b"]})


func test_fail_freed_object_differs_from_nothing():
	var gone = Node.new()
	gone.free()
	assert_ne(gone, 1)


func test_fail_freed_object_differs_deeply_from_nothing():
	var gone = Node.new()
	gone.free()
	assert_ne_deep(gone, [])


func test_fail_type_that_is_no_int():
	var type = 2.5
	assert_typeof(1, type)


func test_fail_path_as_the_name_of_a_signal():
	assert_has_signal(autofree(Door.new()), ^"opened")


func test_pass_compare_deep():
	var result = compare_deep({"a": [1, 2], "b": null}, {"a": [1, 2.0]})
	assert_false(result.are_equal)
	assert_eq([result.differences.keys(), result.differences["a"].differences.keys()], [["a", "b"], [1]])


func test_fail_enum_export():
	assert_exports(self, "side", TYPE_INT)


func test_fail_engine_warning():
	var control = add_child_autofree(Control.new())
	control.grab_focus()
	pass_test("not enough")


func test_pass_expected_engine_warning():
	add_child_autofree(Control.new()).grab_focus()
	assert_engine_error("focus")


func test_fail_signal_arguments_are_not_copied():
	var door = autofree(Door.new())
	var guests = ["me"]
	watch_signals(door)
	door.open(guests)
	guests.clear()
	assert_signal_emitted_with_parameters(door, "opened", [["me"]])


func test_pass_suite_given_as_a_node():
	var lock = autofree(Lock.new("me"))
	lock.fit_to(self)
	assert_eq(get_children().find(lock), 1)


func test_pass_counters_and_log():
	wait_log_delay = 5
	var before = [get_fail_count(), get_pass_count()]
	gut.logger.warn("careful")
	assert_gt(before[0], 0)
	assert_eq([get_fail_count(), get_pass_count()], [before[0], before[1] + 1])


func test_fail_logged_error():
	gut.get_logger().error("no")
	pass_test("not enough")


func test_fail_collection_against_null():
	assert_ne([1], null)


func test_fail_collection_against_null_deeply():
	assert_ne_deep({"a": [1]}, {"a": null})


func test_fail_check_after_a_version_skip():
	skip_if_godot_version_lt("99")
	assert_eq(1, 2)


func test_fail_assertion_by_a_helper():
	Inspector.expect_keys(self, [1])


func test_pass_assertion_by_a_helper():
	Inspector.expect_different(self, 1, 2)


func test_fail_assertion_as_a_callable():
	assert_ne.call(1, "1")


func test_fail_assertion_by_name():
	call("assert_false", 0)


func test_pass_cleared_watcher_starts_again():
	var door = autofree(Door.new())
	watch_signals(door)
	door.open()
	clear_signal_watcher()
	watch_signals(door)
	door.open()
	assert_signal_emit_count(door, "opened", 1)


func test_fail_emission_that_never_was():
	var door = autofree(Door.new())
	watch_signals(door)
	door.open()
	assert_null(get_signal_parameters(door, "opened", 1))


func test_pass_handled_error():
	push_error("Hinge")
	var error = get_errors()[0]
	assert_eq([error.is_push_error(), error.is_engine_error(), error.contains_text("hinge")], [true, false, true])
	error.handled = true


func test_fail_error_that_was_only_read():
	push_error("hinge")
	assert_false(get_errors()[0].handled)


class TestHooks:
	extends GutTest

	func before_all():
		push_error("before all")

	func before_each():
		push_error("before each")
		await wait_process_frames(1)

	func after_each():
		push_error("after each")

	func after_all():
		push_error("after all")

	func test_pass_their_errors_are_ignored():
		assert_push_error_count(0)

	func test_fail_their_errors_cannot_be_expected():
		assert_push_error("before each")

	func test_fail_own_error():
		push_error("in the test")
		pass_test("not enough")

	func test_pass_clocks_start_after_them():
		assert_eq([get_elapsed_process_frames(), get_elapsed_physics_frames()], [0, 0])
		await get_tree().physics_frame
		assert_eq(get_elapsed_physics_frames(), 1)


class TestPendingHook:
	extends GutTest

	func before_each():
		pending("later")

	func test_fail_runs_all_the_same():
		assert_eq(1, 2)


class TestLateParameters:
	extends GutTest

	var sizes = [1, 1]

	func before_each():
		sizes = [2, 3]

	func test_pass_read_after_the_hook(size = use_parameters(sizes)):
		assert_gt(size, 1)


class TestWatcherEndsWithTheTest:
	extends GutTest

	var door

	func after_each():
		assert_signal_emitted(door, "opened")

	func test_fail_in_the_hook():
		door = autofree(Door.new())
		watch_signals(door)
		door.open()


class TestFrames:
	extends GutTest

	var lock

	func before_each():
		await wait_physics_frames(1)
		lock = add_child_autofree(Lock.new("me"))

	func test_fail_frames_are_not_exact():
		await wait_physics_frames(2)
		assert_eq(lock.physics_steps, 2)

	func test_pass_frames_run_one_over():
		await wait_physics_frames(2)
		assert_eq(lock.physics_steps, 3)
		await wait_process_frames(1)
		lock.process_steps = 0
		await wait_process_frames(2)
		assert_eq(lock.process_steps, 3)

	func test_pass_seconds_are_physics_steps():
		await wait_seconds(0.04)
		assert_eq(lock.physics_steps, 2)

	func test_fail_condition_is_not_asked_at_once():
		assert_true(await wait_until(func(): return lock.physics_steps == 0, 0.1, 0.04))

	func test_pass_signal_is_followed_by_a_frame():
		get_tree().process_frame.connect(lock.turned.emit.bind([]), CONNECT_ONE_SHOT)
		assert_true(await wait_for_signal(lock.turned, 30))
		assert_eq(lock.process_steps, 2)

	func test_fail_no_frames():
		await wait_physics_frames(0)
		pass_test("not enough")


class TestMissingAwait:
	extends GutTest

	func test_pass_leaves_a_wait_behind():
		wait_physics_frames(2)
		pass_test("nothing checks it")

	func test_fail_that_wait_ends_this_one():
		await wait_seconds(0.5)
		assert_gt(get_elapsed_physics_frames(), 20)

	func test_pass_waits_are_whole_again():
		await wait_physics_frames(5)
		assert_gt(get_elapsed_physics_frames(), 4)

	func test_fail_own_wait_ends_the_next():
		wait_physics_frames(2)
		await wait_seconds(0.5)
		assert_gt(get_elapsed_physics_frames(), 20)


class TestOrphans:
	extends GutTest

	var stray

	func before_each():
		stray = autofree(Node.new())

	func test_fail_orphan_of_the_hook():
		assert_no_new_orphans()

	func test_pass_orphan_is_freed():
		stray.free()
		assert_no_new_orphans()


class TestLeftovers:
	extends GutTest

	var door

	func before_all():
		door = double(Door).new()
		stub(door, "price").to_return(1)

	func test_fail_stub_is_forgotten():
		assert_eq(door.price(0), 1)

	func test_fail_double_is_freed():
		assert_not_freed(door)
