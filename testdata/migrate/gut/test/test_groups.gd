extends GutTest

var openings = 0


func before_all():
	openings += 1
	Engine.set_meta("is_open", true)


func after_all():
	Engine.remove_meta("is_open")


func test_pass_within_the_hooks():
	assert_true(Engine.has_meta("is_open"))


func test_pass_hook_ran_once():
	assert_eq(openings, 1)


class TestInner:
	extends GutTest

	func test_fail_not_within_the_hooks_of_the_script():
		assert_true(Engine.has_meta("is_open"))
