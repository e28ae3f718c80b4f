class_name NamedBase
extends "path_base.gd"


## @tag inherited
func test_from_named_base():
	assert_true(true)


func test_overridden():
	fail("the base's version ran")
