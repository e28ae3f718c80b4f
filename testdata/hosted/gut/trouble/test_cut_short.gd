extends GutTest

var _nothing: Node


func before_each() -> void:
	_nothing.get_name()


func test_after_a_broken_hook() -> void:
	pass_test("no matter")
