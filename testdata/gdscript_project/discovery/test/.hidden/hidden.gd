extends GdTest


func test_hidden():
	fail()
