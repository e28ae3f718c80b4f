extends GdTest


func test_unfocused():
	fail()


func ftest_focused():
	assert_true(true)
