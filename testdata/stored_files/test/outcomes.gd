extends GdTest


func test_passes():
	assert_true(true)


func test_fails():
	print("<é> & more")
	assert_eq([1, "two"], [1, "three"])


func test_errors():
	var nothing: Variant = null
	nothing.call_me()


func test_checks_nothing():
	pass


func test_is_pending():
	pending("later")


func test_crashes():
	OS.kill(OS.get_process_id())
