extends GdTest


func test_of_an_addon():
	assert_true(true)
