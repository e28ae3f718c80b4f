extends GdTest

signal never
signal started


func check_later():
	await never
	assert_true(false)


func check_after(event: Signal):
	await event
	assert_true(false)


func run(function: Callable):
	function.call()


func answer_later(callback: Callable):
	await never
	callback.call()


func numbers() -> Array[int]:
	await wait_process_frame()
	return [1, 2]


func wait_in_every_position() -> int:
	@warning_ignore("redundant_await")
	await 1
	for number in await numbers():
		var inferred := number
		assert_gt(inferred, 0)
	if await numbers():
		assert_eq(await numbers(), [1, 2])
	var pair = [await numbers(), func(): pass]
	assert_eq(pair.size(), 2)
	return (await numbers()).size()


func fail_on(event: Signal):
	await event
	fail("must not happen")


func test_forgets_behind_a_callable():
	run(check_later)


func test_forgets_a_deferred_call():
	check_later.call_deferred()


func test_forgets_a_signal_handler():
	started.connect(check_later)
	started.emit()


func test_forgets_an_autoload():
	Kit.check_later()


func test_forgets_inside_another_helper():
	Checks.forget()


func test_forgets_a_wait_whose_signal_is_gone():
	var node := Node.new()
	check_after(node.renamed)
	node.free()


func test_forgets_a_helper_that_is_gone():
	var kit: Node = Kit.get_script().new()
	kit.check_later()
	kit.free()


func expect_started():
	await assert_signal(self, "started")


func test_forgets_a_helper_around_a_wait_of_the_api():
	expect_started()


func test_forgets_another_test():
	test_waits_and_checks()


func test_waits_and_checks():
	await Engine.get_main_loop().create_timer(0.05).timeout
	assert_true(true)


func test_leaves_a_fake_waiting():
	answer_later(func(): pass)
	assert_true(true)


func test_leaves_a_watchdog_waiting():
	fail_on(never)
	assert_true(true)


func test_awaits_a_helper_with_every_kind_of_wait():
	assert_eq(await wait_in_every_position(), 2)
