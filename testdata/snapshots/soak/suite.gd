extends GdTest


func test_clone():
	assert_true(Busy.pid != OS.get_process_id())
	Busy.visits += 1
	assert_eq(Busy.visits, 1)
	var before: Array = Busy.rounds()
	for index in before.size():
		while Busy.rounds()[index] < before[index] + 2:
			OS.delay_usec(500)
	var sizes := [0, 0]
	var group := WorkerThreadPool.add_group_task(func(index): sizes[index] = "y".repeat(5000).length(), 2)
	WorkerThreadPool.wait_for_group_task_completion(group)
	assert_eq(sizes, [5000, 5000])
