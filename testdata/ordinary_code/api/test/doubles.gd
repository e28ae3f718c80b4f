extends GdTest

const Room := preload("../game/room.gd")
const Knight := preload("../game/player.gd")
const Alarm := preload("../game/alarm.gd")


func test_an_unstubbed_enum_is_a_member():
	assert_eq([mock(Room).tier(), mock(Room).side()], [Room.Tier.LOW, Room.Wing.MIDDLE])


func test_a_returned_signal_is_not_awaited():
	var room: Room = partial_mock(Room)
	assert_eq([room.when_open(), room.untyped_signal(), room.open_soon()], [room.opened, room.opened, room.opened])
	assert_eq(await room.slowly(), 7)


func test_a_spy_runs_no_setter():
	var real: Knight = autofree(Knight.new())
	real.level = 2
	real.max_stamina = 100
	real.stamina = 80
	var copy: Knight = spy(real)
	assert_eq([copy.coins, copy.stamina, copy.level, real.history, copy.title], [10, 80, 2, [2], "squire"])
	copy.level = 3
	assert_eq([copy.greetings, real.greetings], [2, 1])
	assert_no_calls(copy)
	var key := Room.Key.new()
	key.teeth = 1
	assert_eq([spy(key).teeth, spy(key).teeth], [2, 2])


func test_mocking_an_autoload_keeps_its_variables():
	Player.level = 2
	Player.max_stamina = 100
	Player.stamina = 80
	var double := mock_singleton("Player")
	assert_eq([Player.coins, Player.stamina, Player.history, Player.greetings], [10, 80, [2], 1])
	assert_not_called(double, "_ready")  # fails: does not record the engine's callback _ready


func test_omitted_collections_are_recorded():
	var room: Room = mock(Room)
	stub_to_call(room, "fill", func(a: Array, _b, _c: Array[int], _d, _e): a.append(1))
	room.fill()
	room.fill()
	assert_call_count_with(room, "fill", [[], {}, [1, 3], {"x, y": [")"]}, PackedStringArray()], 2)


func test_an_unknown_default_proves_nothing():
	var room: Room = mock(Room)
	room.raise(1)
	assert_call_count_with(room, "raise", [1], 1)
	assert_call_count_with(room, "raise", [1, Gdt.any(), null], 1)
	assert_call_count_with(room, "raise", [1, 5], 0)  # fails: left out argument 2
	assert_called_with(room, "raise", [1, null])  # fails: left out argument 2


func test_a_stub_that_typed_code_passes_by():
	var timer = mock(Timer)
	stub_to_do_nothing(timer, "stop")  # fails: no call reached the stub of stop
	stub(timer, "is_paused", true)
	Alarm.silence(timer)


func test_migrated_doubles_refuse_a_count_that_typed_code_may_spoil():
	var timer = GdtGut.double(Timer).new()
	var other = GdtUnit.mock(Timer)
	Alarm.silence(timer)
	Alarm.silence(other)
	timer.set_paused(true)
	GdtGut.assert_call_count(timer, "set_paused", 1)
	GdtGut.assert_not_called(timer, "stop")  # fails: res://game/alarm.gd
	GdtUnit.verify(other, "stop", [], 0)  # fails: res://game/alarm.gd
	GdtUnit.verify_no_more_interactions(other)  # fails: res://game/alarm.gd


func test_overrides_name_their_return_type():
	assert_string_contains(mock(Room).get_script().source_code, "func tier(..._gdt_args) -> Tier:")
	assert_eq(mock(Area2D).call("get_overlapping_bodies").get_typed_class_name(), &"Node2D")
