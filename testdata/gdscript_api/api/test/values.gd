extends GdTest

const Checks := preload("checks_support.gd")


func test_hold():
	var list := [1]
	assert_true(assert_eq(1, 1.0))
	assert_eq("a", &"a")
	assert_eq({"a": [1]}, {"a": [1]})
	assert_ne(1, "1")
	assert_ne(null, 0)
	assert_lt(1, 2)
	assert_lte(2, 2)
	assert_gt("b", "a")
	assert_gte(2, 2.0)
	assert_false(false)
	assert_null(null)
	assert_not_null(0)
	assert_same(list, list)
	assert_not_same(list, [1])
	assert_approx(0.1 + 0.2, 0.3)
	assert_approx(INF, INF)
	assert_approx(Transform3D.IDENTITY, Transform3D.IDENTITY.rotated(Vector3.UP, TAU), 1e-5)
	assert_almost_eq(1, 2, 1)
	assert_almost_ne(1.0, 1.1)
	assert_vec2_approx(Vector2(3, 4), Vector2.ZERO, 5)
	assert_vec3_approx(Vector3.ONE, Vector3.ONE * 1.000001)
	assert_vec4_approx(Vector4.ONE, Vector4.ONE)
	assert_color_approx(Color(0.5, 0.5, 0.5), Color(0.6, 0.6, 0.6), 0.11)
	assert_rect2_approx(Rect2(0, 0, 1, 1), Rect2(1, 0, 2, 1), 1)
	assert_between(1, 1, 2)
	assert_not_between(3, 1, 2)
	assert_has([1], 1)
	assert_has({"k": 1}, "k")
	assert_has("hello", "ell")
	assert_has(PackedInt32Array([4]), 4)
	assert_not_has([1], 2)
	assert_is(self, GdTest)
	assert_is(1, TYPE_INT)
	assert_is_not(self, Node)
	assert_typeof(1.0, TYPE_FLOAT)
	assert_not_typeof(1, TYPE_FLOAT)
	assert_string_contains("hello", "ell")
	assert_string_starts_with("hello", "he")
	assert_string_ends_with(&"hello", "lo")
	assert_all(func(): assert_eq(1, 1))
	assert_fails(func(): assert_eq(1, 2), "expected 2")
	assert_false(Gdt.capture_failures(func(): fail("kept quiet")).is_empty())


func test_comparisons_fail():
	assert_false(assert_eq("1", 1))  # fails: expected 1, got "1"
	assert_eq(1.0, 2, "{actual} is not {expected}, 100%")  # fails: 1.0 is not 2, 100%
	assert_eq([1, {"a": 2}], [1, {"a": 3}])  # fails: [1]["a"]: expected 3, got 2
	assert_eq([1], [1, 2])  # fails: [1]: missing, expected 2
	assert_eq({"x": 1}, {})  # fails: ["x"]: extra, got 1
	assert_eq(self, null)  # fails: expected null, got <RefCounted
	assert_eq(NAN, NAN)  # fails: expected nan
	assert_ne(1, 1)  # fails: expected a value != 1, got 1
	assert_lt(2, 2)  # fails: a value < 2
	assert_lte(3, 2)  # fails: a value <= 2
	assert_gt(null, 2)  # fails: a value > 2, got null
	assert_gte(1, 2)  # fails: a value >= 2
	assert_same([1], [1])  # fails: to be the same
	assert_not_same(self, self)  # fails: another value


func test_truth_fails():
	assert_true(false)  # fails: expected true, got false
	assert_true(test_hold)  # fails: expected true
	assert_false(null)  # fails: expected false, got null
	assert_null(0)  # fails: expected null, got 0
	assert_not_null(null, "own text")  # fails: own text
	fail()  # fails: explicit fail


func test_distances_fail():
	assert_approx(1.0, 1.1)  # fails: to be within
	assert_approx(NAN, 1.0, INF)  # fails: to be within
	assert_almost_eq("a", "a")  # fails: to be within
	assert_almost_ne(null, 1.0)  # fails: further than
	assert_vec2_approx(Vector2(3, 4), Vector2.ZERO, 4.9)  # fails: within 4.9
	assert_vec3_approx(Vector3.ONE, Vector3.ZERO)  # fails: Vector3(1, 1, 1)
	assert_vec4_approx(Vector4.ONE, Vector4.ZERO)  # fails: Vector4(1, 1, 1, 1)
	assert_color_approx(Color(0, 0, 0, NAN), Color(0, 0, 0, 1))  # fails: to be within
	assert_rect2_approx(Rect2(0, 0, 1, 1), Rect2(0, 0, 2, 1))  # fails: to be within
	assert_between(3, 1, 2)  # fails: expected 3 to be between 1 and 2
	assert_not_between("x", 1, 2)  # fails: not to be between


func test_membership_fails():
	assert_has([1], 2)  # fails: expected [1] to contain 2
	assert_not_has(null, 1)  # fails: expected null not to contain 1
	assert_is(self, Hero)  # fails: an instance of Hero
	assert_is_not(1, TYPE_INT)  # fails: not to be an instance of "int"
	assert_typeof(1, TYPE_FLOAT)  # fails: the type "float"
	assert_not_typeof(1, TYPE_INT)  # fails: another type
	assert_string_contains("Hello", "hell")  # fails: to contain "hell"
	assert_string_starts_with(null, "<")  # fails: to start with
	assert_string_ends_with("a", "b")  # fails: to end with
	assert_false(assert_all(func(): assert_eq(1, 2)))  # fails: expected 2, got 1
	assert_fails(func(): assert_eq(1, 1))  # fails: expected a failure
	assert_all(func(): await Engine.get_main_loop().process_frame)  # fails: must not await


func test_failure_in_a_support_file_points_at_its_caller():
	Checks.assert_alive(0)  # fails: a value > 0


func test_rewritten_assert():
	var calls := []
	assert(_note(calls) == 1)
	assert(calls)
	assert_eq(calls, [1])
	assert(1 + 1 == 3)  # fails: left: 2
	assert(calls.is_empty(), "why")  # fails: assert(calls.is_empty()) failed: why
	assert([1, 2] == [1, 3])  # fails: [1]: expected 3, got 2


func test_expect_spellings():
	Gdt.expect(false)  # fails: expected true
	Gdt.expect_true(false)  # fails: expected true
	Gdt.expect_false(true)  # fails: expected false
	Gdt.expect_eq(1, 2)  # fails: expected 2
	Gdt.expect_ne(1, 1)  # fails: != 1
	Gdt.expect_lt(1, 1)  # fails: < 1
	Gdt.expect_lte(2, 1)  # fails: <= 1
	Gdt.expect_gt(1, 1)  # fails: > 1
	Gdt.expect_gte(0, 1)  # fails: >= 1
	Gdt.expect_approx(1, 2)  # fails: within
	Gdt.expect_null(1)  # fails: expected null
	Gdt.expect_not_null(null)  # fails: expected a value


func test_skipped():
	skip("not here")


func test_skipped_as_pending():
	pending()


func test_gets_this_far():
	pass_test()


func _note(calls):
	calls.append(1)
	return calls.size()
