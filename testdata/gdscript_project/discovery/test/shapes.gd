extends GdTest

const Contract := preload("abstract_base.gd")
const LOOKS_LIKE_A_TEST := """
func test_in_a_string():
	pass
"""

# func test_in_a_comment():


func test_long_signature(
	first := 1,
	second := [")"],
) -> void:
	assert_eq(first, second.size())


func test_größe():
	assert_true(true)


func xtest_disabled():
	fail()


func bench_not_a_test():
	fail()


class describe_Group:
	extends Contract

	#region Overrides
	func subject() -> int:
		return 1

	#endregion


class Helper:
	func test_of_another_class():
		pass
