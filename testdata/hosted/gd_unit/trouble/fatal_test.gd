extends GdUnitTestSuite  # gdlint: disable=unused-argument


func test_quits() -> void:
	get_tree().quit()


func test_crashes() -> void:
	OS.kill(OS.get_process_id())


func test_survives() -> void:
	assert_bool(true).is_true()


func test_no_sets(a: int, test_parameters := []) -> void:
	assert_int(a).is_zero()
