extends GdTest

var calls := 0


func count() -> int:
	calls += 1
	return calls


func test_true_conditions():
	var point := Vector2(1, 2)
	var number := 2
	assert(count() == 1)
	assert(calls == 1, "each side is evaluated once")
	assert(not number == 3)
	assert(point.x + 1 == point.y and number != 3)
	assert(number - point.x < point.y)
	assert(number == 2 if calls else false)
	assert(number == 2.0)
	assert(&"name" == "name")
	assert(self)
	assert([1].all(func(item): return item == 1) == true)
	[1].map(func(item): assert(item == 1))


func test_goes_on_after_a_failure():
	var größe := 3
	assert(größe + 1 == 5, "my message")
	assert(größe in [1, 2])


func test_several_lines():
	var text := "a\"#b"
	assert(
		(
			text  # a comment
			== "other"
		),
		"first"
	)
	assert(
		text.length()  # a comment
		> 99,
	)


func test_after_an_await():
	await get_signal()
	assert(await slow_value() != 7)


func get_signal() -> Signal:
	return Engine.get_main_loop().process_frame


func slow_value() -> int:
	await get_signal()
	return 7


func check_later(value: int) -> void:
	await get_signal()
	assert_eq(value, 1)


func test_forgets_to_await_its_helper():
	check_later(2)


func test_runs_its_helper_alongside():
	check_later(1)
	await get_signal()
	await get_signal()
