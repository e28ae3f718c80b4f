# gdlint: disable=sub-class-name
extends GdTest


class Waiting:
	extends GdTest

	signal next

	func check_later():
		await next
		assert_true(true)


class describe_Forgetful:
	extends Waiting

	func before_each():
		check_later()

	func test_forgets_in_a_hook():
		assert_true(true)

	func test_finishes_what_its_hook_began():
		next.emit()


class describe_Monitor:
	extends Waiting

	func before_each():
		monitor()

	func monitor():
		while true:
			await next
			assert_true(true)

	func test_has_a_monitor():
		next.emit()
