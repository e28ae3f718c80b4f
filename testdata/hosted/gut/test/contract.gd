extends GutTest


func test_inherited_fails() -> void:
	assert_eq("inherited", "wrong")
