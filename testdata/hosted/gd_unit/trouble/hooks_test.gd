extends GdUnitTestSuite

var nothing: Variant = null


func before() -> void:
	fail("in before")


func after() -> void:
	fail("in after")


func before_test() -> void:
	nothing.free()


func test_unprepared() -> void:
	assert_bool(true).is_true()
