func test_timer_NUMBER() -> void:
	await Engine.get_main_loop().create_timer(0.1).timeout
	assert_true(true)
