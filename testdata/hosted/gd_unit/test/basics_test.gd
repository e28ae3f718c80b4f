extends GdUnitTestSuite  # gdlint: disable=unused-argument

var steps: Array[String] = []


func before() -> void:
	steps.append("before")


func before_test() -> void:
	steps.append("before_test")


func test_passes() -> void:
	assert_int(steps.count("before")).is_equal(1)
	assert_str(steps.back()).is_equal("before_test")
	assert_bool(is_inside_tree()).is_true()


func test_fails() -> void:
	assert_str("the brown fox").is_equal("the green fox")


func test_sets(a: int, b: int, test_parameters := [[1, 1], [1, 2], [3, 3]]) -> void:
	assert_int(a).is_equal(b)


func test_fuzzed(fuzzer := Fuzzers.rangei(0, 9), fuzzer_iterations := 50) -> void:
	assert_int(fuzzer.next_value()).is_between(0, 9)


func test_fuzzed_fails(fuzzer := Fuzzers.rangei(0, 9)) -> void:
	assert_int(fuzzer.next_value()).is_less(5)


func test_skipped(do_skip := true, skip_reason := "not today") -> void:
	fail("it ran")


func test_leaves_an_orphan() -> void:
	assert_object(Node.new()).is_not_null()


func test_expects_a_failure() -> void:
	assert_failure(func() -> void: assert_int(1).is_zero()).is_failed()
