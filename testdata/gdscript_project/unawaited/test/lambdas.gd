extends GdTest

signal never


func test_forgets_a_lambda():
	var check = func():
		await never
		assert_true(false)
	check.call()


func test_forgets_a_bound_lambda():
	var check := func(value: int) -> void:
		for round in 2:
			assert_eq(value, round)
			await never
	check.bind(0).call()


func test_awaits_its_helpers():
	var check = func(): await Checks.is_one_soon(1)
	await check.call()


func test_runs_a_lambda_alongside():
	var check = func():
		await never
		assert_true(true)
	check.call()
	never.emit()


func test_has_a_callback_that_never_runs():
	var check = func():
		await never
		assert_true(false)
	autofree(Node.new()).renamed.connect(check)
	assert_true(true)


func test_checks_before_it_waits():
	var check = func():
		assert_true(true)
		await never
	check.call()


func test_forgets_a_lambda_that_has_no_name():
	(
		(func():
			await never
			assert_true(false))
		. call()
	)
