extends GdTest

var runner: SceneRunner


func before_each() -> void:
	runner = scene_runner("res://level.tscn")
	await wait_physics_frames(2)
	assert_eq([runner.scene.edges, runner.scene.events], [0, 0])
	assert_false(Input.is_anything_pressed())
	assert_eq([Input.get_joy_axis(0, JOY_AXIS_LEFT_X), Input.get_joy_axis(1, JOY_AXIS_RIGHT_Y)], [0.0, 0.0])


func test_gamepad() -> void:
	runner.simulate_left_stick(Vector2.RIGHT)
	runner.simulate_right_stick(Vector2(0.0, -0.5), 1)
	runner.simulate_joy_button_pressed(JOY_BUTTON_X, 1)
	runner.simulate_joy_button_stroke(JOY_BUTTON_Y)
	assert_true(Input.is_action_pressed("ui_right"))
	assert_eq(Input.get_joy_axis(1, JOY_AXIS_RIGHT_Y), -0.5)
	assert_true(Input.is_joy_button_pressed(1, JOY_BUTTON_X))
	assert_false(Input.is_joy_button_pressed(0, JOY_BUTTON_Y))
	assert_eq(runner.scene.events, 7)


func test_held_action() -> void:
	runner.simulate_action_pressed("ui_accept")
	await wait_physics_frames(2)
	assert_gt(runner.scene.edges, 0)


func test_stroke_at_the_end() -> void:
	runner.simulate_key_stroke(KEY_ENTER)


func test_own_events() -> void:
	var stick := InputEventJoypadMotion.new()
	stick.axis_value = 1.0
	runner.simulate_event(stick)
	var key := InputEventKey.new()
	key.keycode = KEY_ENTER
	key.pressed = true
	Input.parse_input_event(key)


func test_action_press() -> void:
	Input.action_press("ui_accept")


func test_action_press_and_release() -> void:
	Input.action_press("ui_accept")
	Input.action_release("ui_accept")


func test_last() -> void:
	pass
