extends GdUnitTestSuite  # gdlint: disable=unused-argument

signal never


func test_waits() -> void:
	var started := Time.get_ticks_msec()
	await await_millis(50)
	assert_int(Time.get_ticks_msec() - started).is_greater(0)


func test_times_out(timeout := 50) -> void:
	await never


func test_may_time_out(timeout := 50) -> void:
	discard_error_interupted_by_timeout()
	await never


func test_follows_a_timeout() -> void:
	var runner := scene_runner(auto_free(Node2D.new()))
	await runner.simulate_frames(2)
	assert_bool(runner.scene().is_inside_tree()).is_true()
