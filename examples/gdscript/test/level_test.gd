extends GdTest

const LEVEL := preload("res://game/level.tscn")


func test_walking_right_reaches_the_coin() -> void:
	var runner := scene_runner(LEVEL)
	runner.simulate_action_pressed("ui_right")
	await assert_signal(runner.find_child("Coin"), "collected")
	assert(Score.points > 0)


func test_the_player_moves_at_its_speed() -> void:
	var runner := scene_runner(LEVEL)
	runner.simulate_action_pressed("ui_left")
	await wait_physics_frames(6)
	Gdt.assert_vector2(runner.find_child("Player").position).is_equal_approx(Vector2(70, 300))
