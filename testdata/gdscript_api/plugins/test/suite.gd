extends GdTest


func before_each():
	Journal.write("own before")


func after_each():
	Journal.write("own after")


func test_pass():
	assert_true(true)


func test_fail():
	fail("no")


func test_error():
	push_error("bad")


func test_skip():
	skip("later")
