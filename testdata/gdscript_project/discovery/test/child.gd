extends NamedBase


func test_overridden():
	assert_true(true)
