extends GdTest


func test_menu_to_level_to_pause_and_back() -> void:
	var runner := scene_runner("res://game/menu.tscn")
	await runner.simulate_click_control(runner.find_child("Play"))
	await runner.wait_for_scene_change()
	assert_eq(runner.current_scene.name, &"Level")

	runner.simulate_key_stroke(KEY_ESCAPE)
	assert_true(runner.current_scene.get_tree().paused)

	runner.simulate_key_stroke(KEY_ENTER)
	await runner.wait_for_scene_change()
	assert_eq(runner.current_scene.name, &"Menu")


func test_the_stick_moves_the_player() -> void:
	var runner := scene_runner("res://game/level.tscn")
	runner.simulate_left_stick(Vector2.LEFT)
	await wait_physics_frames(6)
	assert_lt(runner.find_child("Player").position.x, 100.0)


func bench_level_frames() -> void:
	var frames: Dictionary = await scene_runner("res://game/level.tscn").measure_frames(60)
	assert_lt(frames.median_ms, 16.6)
