extends GutTest


func test_hangs(number: int = use_parameters([0, 1, 2])) -> void:
	if number == 1:
		await renamed
	assert_ne(number, 1)


func test_crashes() -> void:
	OS.kill(OS.get_process_id())


func test_quits() -> void:
	get_tree().quit()
	pass_test("no matter")


func test_survives() -> void:
	Engine.set_meta("exit_code", 3)
	pass_test("ran")
