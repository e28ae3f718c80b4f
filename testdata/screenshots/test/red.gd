## @display windowed
extends GdTest


func _fill(color: Color) -> ColorRect:
	var box: ColorRect = add_child_autofree(ColorRect.new())
	box.size = Vector2(160, 120)
	box.color = color
	return box


func test_at_once() -> void:
	_fill(Color.RED)
	fail("on purpose")


func test_by_an_error() -> void:
	_fill(Color.GREEN)
	await wait_process_frames(2)
	push_error("on purpose")


func test_first_with_the_name() -> void:
	await assert_screenshot(_fill(Color.RED), "shared")


func test_second_with_the_name() -> void:
	await assert_screenshot(_fill(Color.BLUE), "shared")


func test_without_await() -> void:
	assert_screenshot(_fill(Color.RED).get_viewport(), "forgotten")


## @timeout 3000
func test_endless() -> void:
	await _fill(Color.BLUE).renamed
