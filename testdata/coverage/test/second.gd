extends GdTest


func test_waits():
	assert_eq(await Shapes.new().later(), 5)


func test_threads():
	var inner := Shapes.Inner.new()
	WorkerThreadPool.wait_for_group_task_completion(WorkerThreadPool.add_group_task(inner.on_thread, 2000))
	assert_eq(Boot.double(), 6)
