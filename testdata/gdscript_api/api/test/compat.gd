extends GdTestCompatGdUnit


func test_hold():
	var hero: Hero = auto_free(Hero.new())
	assert_int(2).is_equal(2).is_not_equal(3).is_greater(1).is_greater_equal(2).is_less(3).is_less_equal(2)
	assert_int(2).is_not_zero().is_not_negative().is_in([1, 2]).is_not_in([3]).is_gte(2).is_lte(2)
	assert_float(0.000005).is_equal_approx(0.0)
	assert_float(0.0).is_zero()
	assert_int(-1).is_negative()
	assert_str("").is_empty().has_size(0).does_not_contain("a")
	assert_array([1, 2]).contains([2])
	assert_object(hero).is_same(hero).is_not_same(self)
	assert_eq(1, 1)
	hero.hurt.call_deferred(1)
	await assert_signal(hero).is_emitted("hit")
	await assert_signal(hero).is_not_emitted("died", 20)
	await await_millis(1)
	await await_idle_frame()


func test_fail():
	assert_int(2).is_zero()  # fails: expected 0, got 2
	assert_that(null).is_not_zero()  # fails: a number other than 0
	assert_int(2).is_in([1])  # fails: to contain 2
	await assert_signal(auto_free(Hero.new())).is_emitted("hit", 10)  # fails: "hit" was not emitted
