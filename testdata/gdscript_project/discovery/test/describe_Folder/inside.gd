extends GdTest


func test_grouped():
	assert_true(true)
