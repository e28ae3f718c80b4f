extends GdTest


func get_test_streak_cases() -> Array:
	return [["first coin", [0, 5]], ["third coin", [2, 20]], ["past the limit", [9, 50]]]


func test_streak(streak: int, points: int) -> void:
	assert_eq(Prize.for_streak(streak), points)


func test_no_streak_breaks_the_limit() -> void:
	var within_limit := func(streak: int) -> void: assert_between(Prize.for_streak(streak), 5, Prize.MOST)
	Gdt.forall([Gdt.gen_int(-1000, 1000)], within_limit)


func test_prize_table() -> void:
	assert_snapshot(range(6).map(Prize.for_streak), "table")


func bench_for_streak() -> void:
	Gdt.bench(Prize.for_streak.bind(3), 1000)
