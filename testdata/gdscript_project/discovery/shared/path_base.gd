extends GdTest


func test_from_path_base():
	assert_true(true)


class describe_Inherited:
	extends GdTest

	func test_inner():
		assert_true(true)
