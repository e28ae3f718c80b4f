extends GdTest


func test_branches():
	var shapes := Shapes.new()
	assert_eq([95, 7, 20].map(shapes.grade), ["a", "b", "c"])
	assert_eq([2, [1], 0.5].map(shapes.kind), ["small", "list", "other!"])
	assert(Boot.double() == 6)


func test_accessors_and_lambdas():
	var shapes := Shapes.new()
	shapes.size = -4
	assert_eq(shapes.size, 1)
	assert_eq(shapes.twice.call(2), 4)
	assert_eq(shapes.sum([20, -1, 3]), 3)
