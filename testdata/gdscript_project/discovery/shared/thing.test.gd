extends GdTest


func test_beside_its_code():
	assert_true(true)
