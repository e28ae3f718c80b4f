## @display windowed
extends GdTest

const LEVEL := preload("res://game/level.tscn")


## @tag screenshot
func test_the_level_starts_with_a_coin_ahead() -> void:
	var runner := scene_runner(LEVEL)
	# Graphics cards disagree about a few pixels at the coin's edge.
	await assert_screenshot(runner.scene, "start", {size = Vector2i(640, 360), max_pixels = 8})
