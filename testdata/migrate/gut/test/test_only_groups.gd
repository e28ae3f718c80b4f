extends GutTest


func before_all():
	Engine.set_meta("is_built", true)


class TestInner:
	extends GutTest

	func test_pass_hook_of_the_script_has_run():
		assert_true(Engine.has_meta("is_built"))
