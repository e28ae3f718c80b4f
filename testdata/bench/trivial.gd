func test_sum_NUMBER() -> void:
	assert_eq(NUMBER + 1, 1 + NUMBER)
