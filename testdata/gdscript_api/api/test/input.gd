extends GdTest

const MENU := preload("../game/menu.tscn")


func test_keys():
	var runner := scene_runner(MENU)
	runner.simulate_key_pressed(KEY_A, KEY_MASK_CTRL)
	assert_true(Input.is_key_pressed(KEY_A))
	assert_eq(runner.scene.events[0].as_text_keycode(), "Ctrl+A")
	runner.simulate_key_released(KEY_A)
	runner.simulate_key_stroke(KEY_B)
	assert_false(Input.is_anything_pressed())
	assert_eq(runner.scene.events.size(), 4)


func test_typing():
	var runner := scene_runner(MENU)
	await runner.simulate_click_control(runner.find_child("Name"))
	runner.simulate_text("Zoë 1")
	assert_eq(runner.find_child("Name").text, "Zoë 1")


func test_actions():
	var runner := scene_runner(MENU)
	runner.simulate_action_pressed("jump")
	assert_true(Input.is_action_pressed("jump"))
	assert_true(runner.scene.events[0].is_action_pressed("jump"))
	runner.simulate_action_released("jump")
	assert_false(Input.is_action_pressed("jump"))
	runner.simulate_action_pressed("jump")
	runner = null
	assert_false(Input.is_action_pressed("jump"))
	scene_runner(MENU).simulate_action_pressed("typo")  # fails: no action "typo"


func test_clicks():
	var runner := scene_runner(MENU)
	await runner.simulate_click_control(runner.find_child("Quit"))
	runner.simulate_click(Vector2(450, 320))
	runner.simulate_mouse_button_pressed(MOUSE_BUTTON_LEFT, Vector2(450, 320))
	assert_true(Input.is_mouse_button_pressed(MOUSE_BUTTON_LEFT))
	runner.simulate_mouse_button_released(MOUSE_BUTTON_LEFT, Vector2(450, 320))
	assert_eq(runner.scene.clicks, ["quit", "play", "play"])
	runner.simulate_click_control(runner.find_child("Play"))  # fails: missing await


func test_pointers():
	var runner := scene_runner(MENU)
	runner.simulate_mouse_move(Vector2(600, 500))
	runner.simulate_mouse_move_relative(Vector2(10, 0))
	assert_eq([runner.scene.events[-1].position, runner.scene.events[-1].relative], [Vector2(610, 500), Vector2(10, 0)])
	runner.simulate_touch_pressed(1, Vector2(600, 500))
	runner.simulate_touch_drag(1, Vector2(600, 520))
	assert_eq(runner.scene.events[-1].relative, Vector2(0, 20))
	runner.simulate_touch_released(1, Vector2(600, 520))
	runner.simulate_event(InputEventJoypadButton.new())
	assert_is(runner.scene.events[-1], InputEventJoypadButton)


func test_time():
	var runner := scene_runner(MENU)
	runner.set_time_factor(1000)
	await runner.simulate_seconds(120)
	await runner.simulate_frames(2)
	assert_eq(Engine.time_scale, 1000)


func test_nothing_is_left_over():
	assert_eq(Engine.time_scale, 1)
	assert_false(Input.is_anything_pressed())
