extends GdTest


func test_starts_empty():
	assert_eq([], [])


func test_counts_items():
	assert_eq(1 + 1, 3)


func get_test_weight_cases():
	return [["light", [1]], ["heavy", [90]]]


func test_weight(kilos):
	assert_lt(kilos, 100)
