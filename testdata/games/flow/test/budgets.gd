extends GdTest


func test_frames() -> void:
	var runner := scene_runner("res://level.tscn")
	runner.scene.work_ms = 3
	var sleep_usec := OS.low_processor_usage_mode_sleep_usec
	var frames: Dictionary = await runner.measure_frames(20, "busy")
	assert_gte(runner.scene.steps, 15)
	assert_gte(frames.p95_ms, 3.0)
	assert_eq(OS.low_processor_usage_mode_sleep_usec, sleep_usec)


func test_bench_does_not_wait() -> void:
	Gdt.bench(func() -> void: await Engine.get_main_loop().process_frame)  # fails: bench_async


func bench_waiting() -> void:
	var slow := func() -> void:
		await wait_process_frame()
		OS.delay_msec(2)
	await Gdt.bench_async(slow, 3)
