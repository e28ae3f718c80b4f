extends GdTest


func test_passes():
	print("printed by a passing test")
	assert_true(true)


func test_fails():
	print("printed by the failing test")
	print("::error::not a command")
	assert_eq(range(30).map(func(n): return 99 if n == 17 else n), range(30))


func get_test_markup_cases():
	return [["</script><img src=x onerror=\"document.title='run'\"> & it's # TODO", [1]]]


func test_markup(_value):
	fail("]]> <b>bold</b> 100%\nnot ok 9\u001b[2J")


func test_errors():
	var nothing = null
	nothing.call_me()


func test_crashes():
	OS.kill(OS.get_process_id())


func test_skips():
	skip("no audio")


func test_is_pending():
	pending("later")


func test_is_risky():
	pass


func test_leaks():
	assert_not_null(Node.new())
