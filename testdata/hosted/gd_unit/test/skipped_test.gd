extends GdUnitTestSuite  # gdlint: disable=unused-argument


func before(do_skip := true, skip_reason := "all of it") -> void:
	fail("it ran")


func test_one() -> void:
	fail("it ran")
