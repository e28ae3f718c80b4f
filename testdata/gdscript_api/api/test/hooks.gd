# gdlint: disable=sub-class-name
extends GdTest

static var events := []
var kept: Node


class describe_Inner:
	extends GdTest

	var steps := []

	func before_all():
		steps.append("all")

	func before_each():
		steps.append("each")

	func test_has_its_own_hooks():
		assert_eq(steps, ["all", "each"])


func before():
	await wait_process_frame()
	kept = add_child_autofree(Node.new())
	events.append("all")


func before_test():
	await wait_process_frame()
	events.append("before")


func after_each():
	await wait_process_frame()
	events.append("after")


func test_first():
	assert_eq(events, ["all", "before"])
	fail("on purpose")  # fails: on purpose


func test_second():
	assert_eq(events, ["all", "before", "after", "before"])
	assert_not_freed(kept)
