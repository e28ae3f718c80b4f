extends GdTest


class describe_FailingHook:  # gdlint: ignore=sub-class-name
	extends GdTest

	func after_each():
		fail("in the hook")  # fails: in the hook

	func test_skips():
		skip()


class describe_SkippingHook:  # gdlint: ignore=sub-class-name
	extends GdTest

	func before_each():
		skip("no audio")

	func test_skipped_by_its_hook():
		OS.crash("must not run")


func test_fails_before_skip():
	fail("early")  # fails: early
	wait_seconds(5)  # fails: missing await
	skip()
	fail("void")


func test_fails_before_pending():
	fail("early")  # fails: early
	pending()


func test_fails_before_skip_in_a_group():
	var checks = func():
		fail("early")  # fails: early
		skip()
		fail("void")
	assert_all(checks)


func test_skipped_before_its_checks():
	pending()
	fail("void")
	await wait_until(func(): return false, 1)
	wait_seconds(5)


func test_after_a_skipped_one():
	fail("counts")  # fails: counts
