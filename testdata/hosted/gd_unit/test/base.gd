@abstract
extends GdUnitTestSuite


func test_inherited() -> void:
	assert_int(call("number")).is_equal(1)
