extends GutTest


func before_all() -> void:
	# GUT would otherwise let a frame pass after a test that a busy machine made slow.
	gut.paint_after = 0


func test_defers_an_error() -> void:
	(func() -> void: push_error("deferred")).call_deferred()
	pass_test("no matter")


func test_waits_next() -> void:
	await wait_process_frames(1)
	pass_test("no matter")
