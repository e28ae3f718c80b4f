extends GdTest
## Each test checks that something is as the boot left it, and then spoils it for any suite that shares the engine.


func test_records_what_it_sees():
	var seen := {
		"is_clone": Boot.pid != OS.get_process_id(),
		"pid": OS.get_process_id(),
		"random": [randi(), randi()],
		"generator": [Boot.random_generator.randi(), Boot.random_generator.randi()],
		"seeded_generator": Boot.seeded_generator.randi(),
		"ticks_ms": Time.get_ticks_msec(),
	}
	var path := OS.get_environment("NOTES").path_join(get_script().resource_path.get_file())
	assert_true(FileAccess.open(path, FileAccess.WRITE).store_string(JSON.stringify(seen)))
	OS.delay_msec(OS.get_environment("DELAY_MS").to_int())


func test_memory():
	assert_eq([Boot.count, Boot.static_count, Boot.lazy_reads, Engine.has_meta("spoilt")], [0, 0, 0, false])
	Boot.count += 1
	Boot.static_count += 1
	Engine.set_meta("spoilt", true)


func test_process_id():
	var output := []
	OS.execute("readlink", ["/proc/%d/fd/1" % OS.get_process_id()], output)
	assert_eq(output[0].strip_edges(), DirAccess.open("/").read_link("/proc/self/fd/1"))


func test_user_directory():
	assert_eq(FileAccess.get_file_as_string("user://boot.txt"), "from the boot")
	assert_eq(DirAccess.make_dir_recursive_absolute("user://saves/slot"), OK)
	var user := DirAccess.open("user://saves")
	assert_eq(user.change_dir(".."), OK)
	assert_eq(user.get_current_dir(), "user://")
	assert_eq(user.rename("boot.txt", "saves/slot/boot.txt"), OK)


func test_remembered_path():
	assert_eq(Boot.remembered_path, ProjectSettings.globalize_path("user://remembered.txt"))
	assert_false(FileAccess.file_exists(Boot.remembered_path))
	FileAccess.open(Boot.remembered_path, FileAccess.WRITE).store_string("mine")
	assert_eq(FileAccess.get_file_as_string("user://remembered.txt"), "mine")
	var output := []
	OS.execute("cat", [Boot.remembered_path], output)
	assert_eq(output, ["mine"])


func test_read_offset():
	assert_eq(Boot.lines.get_line(), "second")
	# Past what the boot has buffered, so that the kernel's offset matters.
	var count := 0
	while Boot.lines.get_line() == "third":
		count += 1
	assert_eq(count, 5000)


func test_threads_and_locks():
	assert_false(Boot.held_by_thread.try_lock())
	assert_eq(Boot.finish_thread(), "woken")
	assert_true(Boot.held_by_thread.try_lock())
	Boot.held_by_thread.unlock()


func test_worker_pool():
	var squares := [0, 0, 0, 0]
	var group := WorkerThreadPool.add_group_task(func(index): squares[index] = index * index, squares.size())
	WorkerThreadPool.wait_for_group_task_completion(group)
	assert_eq(squares, [0, 1, 4, 9])


func test_frames():
	var before := Engine.get_process_frames()
	await Boot.get_tree().process_frame
	await Boot.get_tree().process_frame
	assert_true(Engine.get_process_frames() > before)
