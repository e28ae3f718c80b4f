## @display windowed
extends GdTest

var _shift := Vector2(OS.get_environment("SHIFT").to_int(), 0)


func _box(position: Vector2, color := Color.ORANGE) -> ColorRect:
	var box: ColorRect = add_child_autofree(ColorRect.new())
	box.position = position
	box.size = Vector2(20, 10)
	box.color = color
	return box


func test_whole_window() -> void:
	var box := _box(Vector2(10, 10) + _shift)
	var matches: bool = await assert_screenshot(box.get_viewport(), "window")
	assert_eq(matches, _shift.x == 0 or OS.has_environment("UPDATING"))


func test_control_alone() -> void:
	await assert_screenshot(_box(Vector2(10, 10) + _shift))


func test_masks() -> void:
	var frame := _box(Vector2(5, 5), Color.BLACK)
	frame.size = Vector2(100, 100)
	var clock := _box(Vector2(10, 10), Color(0, 0, _shift.x))
	_box(Vector2(55, 55), Color(0, _shift.x, 0))
	await assert_screenshot(frame, "masked", {masks = [clock, Rect2(100, 100, 40, 20)]})


func test_time_and_chance() -> void:
	var box := _box(Vector2(randi_range(0, 100), randi_range(0, 100)))
	box.material = ShaderMaterial.new()
	box.material.shader = Shader.new()
	box.material.shader.code = "shader_type canvas_item; void fragment() { COLOR.rg = fract(TIME * vec2(7, 23)); }"
	await wait_seconds(0.1)
	await assert_screenshot(box.get_viewport(), "moving", {tolerance = 0})


func test_small_window() -> void:
	var root := _box(Vector2.ZERO).get_window()
	await assert_screenshot(root, "small", {size = Vector2i(80, 60)})
	assert_eq(root.size, Vector2i(320, 240))


func test_viewport_that_nothing_shows() -> void:
	var viewport: SubViewport = add_child_autofree(SubViewport.new())
	viewport.size = Vector2i(40, 30)
	_box(_shift).reparent(viewport)
	await assert_screenshot(viewport, "hidden")


func test_contrast() -> void:
	assert_almost_eq(wcag_contrast(Color("767676"), Color.WHITE), 4.54, 0.01)
	var label := Label.new()
	label.text = "Hi"
	label.add_theme_color_override(&"font_color", Color("767676"))
	var paper := _box(Vector2.ZERO, Color.WHITE)
	paper.size = Vector2(100, 100)
	paper.add_child(label)
	assert_almost_eq(await wcag_text_contrast(label), 4.54, 0.01)
	paper.color = Color("767676")
	assert_almost_eq(await wcag_text_contrast(label), 1.0, 0.01)
	assert_eq(label.get_theme_color(&"font_color"), Color("767676"))


func test_image_as_a_snapshot() -> void:
	var box := _box(_shift)
	await RenderingServer.frame_post_draw
	assert_snapshot(box.get_viewport().get_texture().get_image(), "image")


func test_pointer() -> void:
	var box := _box(Vector2.ZERO)
	assert_eq([box.get_global_mouse_position(), DisplayServer.screen_get_size()], [Vector2.ZERO, Vector2i(1920, 1080)])
	watch_signal(box, &"gui_input")
	SceneRunner.new(box).simulate_mouse_move(Vector2(15, 5))
	await wait_process_frames(3)
	assert_eq(box.get_global_mouse_position(), Vector2(15, 5))
	assert_signal_emit_count(box, &"gui_input", 1)


func test_window_larger_than_the_screen() -> void:
	await assert_screenshot(_box(Vector2.ZERO).get_window(), "large", {size = Vector2i(2000, 40)})


func test_misuse() -> void:
	var box := _box(Vector2.ZERO)
	for misuse: Array in [
		[box, "../out", {}, "cannot name a screenshot"],
		[box, "a", {treshold = 1}, "no option `treshold`"],
		[box, "a", {tolerance = 5}, "from 0 to below 1"],
		[box, "a", {masks = [box]}, "checks nothing"],
		[_box(Vector2(-50, 0)), "a", {}, "outside its viewport"],
		[autofree(Control.new()), "a", {}, "not in the tree"],
		[null, "a", {}, "not of null"],
	]:
		var attempt := func() -> void: await assert_screenshot(misuse[0], misuse[1], misuse[2])
		assert_string_contains((await Gdt.capture_failures_async(attempt))[0]["message"], misuse[3])
