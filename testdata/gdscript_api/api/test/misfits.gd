extends GdTest

signal sent(items)


class Counter:
	func add(_amount):
		return 1


class describe_Hook:  # gdlint: ignore=sub-class-name
	extends GdTest

	func before_each(_extra):  # fails: before_each is a hook
		pass

	func test_has_a_hook_with_a_parameter():
		pass_test()


func test_forall():
	Gdt.forall([Gdt.gen_int(0, 5)], func(_x, _y): pass)  # fails: cannot be called with the arguments
	Gdt.forall([Gdt.gen_bool(), Gdt.gen_bool()], func(_x): pass)  # fails: cannot be called with the arguments
	Gdt.forall([Gdt.gen_string()], func(_x: int): pass)  # fails: cannot be called with the arguments
	Gdt.forall([Gdt.gen_bool()], Callable())  # fails: is empty
	Gdt.forall([Gdt.gen_bool()], func(_x, y = 1): return y == 1)


func test_groups_of_checks():
	assert_false(assert_all(func(_x): pass))  # fails: cannot be called without arguments
	assert_all(Callable())  # fails: is empty
	assert_eq(Gdt.capture_failures(func(_x): pass), [])  # fails: cannot be called without arguments
	await Gdt.capture_failures_async(func(_x): pass)  # fails: argument
	fail("still recorded")  # fails: still recorded


func test_waits():
	await wait_while(func(_x): return true, 30)  # fails: cannot be called without arguments
	await wait_until(func(_x): return true, 30)  # fails: cannot be called without arguments
	await wait_while(Callable(), 30)  # fails: is empty
	await assert_signal(self, "sent", 1, func(_x): pass)  # fails: context: the function given here cannot be called


func test_doubles():
	var counter = mock(Counter)
	stub_to_call(counter, "add", func(_a, _b): pass)  # fails: cannot be called with the arguments [1]
	counter.add(1)
	assert_call_count_with(counter, "add", [Gdt.satisfying(func(): pass)], 0)  # fails: cannot be called


func get_test_case_type_cases():
	return ["text"]


func test_case_type(_number: int):  # fails: String to int
	pass_test()


func test_recorded_arguments_stay_as_they_were():
	var counter = mock(Counter)
	var items = [{"a": 1}]
	watch_signals(self)
	sent.emit(items)
	counter.add(items)
	items[0]["a"] = 2
	assert_signal_emitted_with(self, "sent", [[{"a": 1}]])
	assert_called_with(counter, "add", [[{"a": 1}]])
