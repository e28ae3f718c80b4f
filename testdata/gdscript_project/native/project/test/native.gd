extends GdTest


func test_sees_the_class():
	assert(Native.ANSWER == 42)
