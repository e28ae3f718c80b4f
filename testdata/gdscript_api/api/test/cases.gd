extends GdTest


func get_test_forms_cases():
	return [["named", [1, 2]], [2, 3], 0, ["named", [4, 5]]]


func test_forms(number: int, next := 1):
	assert_eq(number + 1, next)


func get_test_each_stands_alone_cases():
	return ["fail", "skip", "pass"]


func test_each_stands_alone(outcome):
	if outcome == "skip":
		skip()
	assert_ne(outcome, "fail")  # fails: got "fail"


func get_test_typed_array_cases():
	return [[[1, 2]]]


func test_typed_array(numbers: Array[int]):
	assert_eq(numbers, [1, 2])


func get_test_nodes_cases():
	return [Node2D.new(), Control.new()]


func test_nodes(node):
	assert_is(node, CanvasItem)


func get_test_none_cases():  # fails: at least one case, got []
	return []


func test_none(_value):
	pass_test()


func get_test_too_many_cases():
	return [[1, 2]]


func test_too_many(_value):  # fails: takes 1 argument(s), but the case has 2
	pass_test()


func test_without_cases(_value):  # fails: there is no get_test_without_cases_cases()
	pass_test()
