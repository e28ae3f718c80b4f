extends GdTest


func test_the_extension_is_fresh():
	assert_eq(OS.get_environment("ANSWER"), "42")
