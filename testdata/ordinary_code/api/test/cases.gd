extends GdTest

const Room := preload("../game/room.gd")


func get_test_typed_cases():
	return [
		["x".repeat(100_000), [{"a": 1}, {Room.Tier.LOW: Room.new()}, [Room.Key.new()], [RefCounted.new()], {1: []}]]
	]


func test_typed(
	a: Dictionary[String, int],
	b: Dictionary[Room.Tier, Room],
	c: Array[Room.Key],
	d: Array[RefCounted],
	e: Dictionary[int, Variant]
):
	assert_eq([a.size(), b.size(), c.size(), d.size(), e.size()], [1, 1, 1, 1, 1])
