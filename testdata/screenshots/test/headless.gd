extends GdTest


func test_screenshot() -> void:
	await assert_screenshot(add_child_autofree(ColorRect.new()))


func test_drawn_frame() -> void:
	await RenderingServer.frame_post_draw
	assert_snapshot(null)


func test_forced_frame() -> void:
	RenderingServer.force_draw.call_deferred()
	await RenderingServer.frame_post_draw
	assert_eq(DisplayServer.get_name(), "headless")


func test_image() -> void:
	var image := Image.create(4, 4, false, Image.FORMAT_RGB8)
	image.set_pixel(OS.get_environment("SHIFT").to_int(), 0, Color.WHITE)
	await assert_screenshot(image, "dot")


func test_image_of_the_window() -> void:
	assert_snapshot(add_child_autofree(Node.new()).get_viewport().get_texture().get_image())
