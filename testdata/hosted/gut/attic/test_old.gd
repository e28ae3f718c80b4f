extends GutTest


func test_outside_the_folders() -> void:
	fail_test("only a target runs this")
