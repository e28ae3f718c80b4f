## @display windowed
extends GdTest

static var _first_rhythm := []


func get_test_rhythm_cases() -> Array:
	return [1, 2, 3, 4]


func test_rhythm(frames_for_the_next_test: int) -> void:
	var rhythm := []
	var start := Vector2i(Engine.get_process_frames(), Engine.get_physics_frames())
	for _wait in 6:
		await wait_seconds(0.05)
		rhythm.append(Vector2i(Engine.get_process_frames(), Engine.get_physics_frames()) - start)
	if _first_rhythm.is_empty():
		_first_rhythm = rhythm
	assert_eq(rhythm, _first_rhythm)
	assert_eq(rhythm[-1].x, 18)
	await wait_process_frames(frames_for_the_next_test)
