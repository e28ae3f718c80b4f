extends GutTest


func should_skip_script():
	return "not today"


func after_each():
	fail_test("ran")


func test_skipped_own():
	fail_test("ran")


class TestInner:
	extends GutTest

	func test_fail_not_skipped():
		fail_test("ran")
