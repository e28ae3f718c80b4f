extends GdUnitTestSuite

var attempts := 0


func test_is_flaky() -> void:
	attempts += 1
	assert_int(attempts).is_equal(2)


func test_follows_the_session_hook() -> void:
	assert_bool(Engine.has_meta("has_session")).is_true()
