extends GutTest

const Door = preload("res://door.gd")
const Lock = preload("res://lock.gd")


class Pin:
	func set_height(_height, _unit = "mm"):
		return "real"


func test_fail_inner_class_is_not_registered():
	assert_not_null(double(Pin))


func test_pass_stub_with_one_of_two_arguments():
	register_inner_classes(get_script())
	var pin = partial_double(Pin).new()
	stub(pin, "set_height").to_return("fake").when_passed(1)
	assert_eq(pin.set_height(1), "fake")


func test_fail_short_stub_answers_every_call():
	register_inner_classes(get_script())
	var pin = partial_double(Pin).new()
	stub(pin, "set_height").to_return("fake").when_passed(1)
	assert_eq(pin.set_height(2), "real")


func test_fail_stub_for_no_arguments():
	var lock = partial_double(Lock).new("me")
	stub(lock, "greet").to_return("hi").when_passed()
	assert_eq(lock.greet(), "hi")


func test_fail_collection_argument_against_null():
	var door = double(Door).new()
	door.open(["me"])
	assert_not_called(door, "open", [null])


func test_fail_unstubbed_is_null_and_not_false():
	assert_false(double(Door).new().is_locked())


func test_fail_stub_of_a_void_method_keeps_it_from_running():
	var lock = partial_double(Lock).new("me")
	stub(lock, "turn").to_return(null)
	lock.turn()
	assert_eq(lock.turns, 1)


func test_fail_script_error_as_the_constructor_gets_null():
	assert_not_null(double(Lock).new())


func test_fail_private_method_is_doubled():
	assert_eq(double(Lock).new("me")._secret(), 42)


func test_fail_no_arguments_means_any():
	var door = double(Door).new()
	door.price(1)
	assert_not_called(door, "price", [])


func test_fail_short_arguments_match_no_call():
	var door = double(Door).new()
	door.open()
	assert_called(door, "open", ["nobody", 1])


func test_fail_float_argument_is_no_int():
	var door = double(Door).new()
	door.open(1.0)
	assert_called(door, "open", [1])


func test_fail_arguments_are_not_copied():
	var door = double(Door).new()
	var guests = ["me"]
	door.open(guests)
	guests.clear()
	assert_called(door, "open", [["me"]])


func test_fail_stub_of_an_unknown_method():
	stub(double(Door).new(), "shut").to_return(1)
	pass_test("not enough")


func test_fail_instance_stub_beats_a_later_class_stub():
	var door = double(Door).new()
	stub(door, "price").to_return(1)
	stub(Door, "price").to_return(2)
	assert_eq(door.price(0), 2)


func test_pass_param_defaults():
	stub(Lock, "_init").param_defaults(["acme", 2000])
	var lock = partial_double(Lock).new()
	stub(lock, "greet").param_defaults(["all"])
	assert_eq([lock.maker, lock.greet()], ["acme", "hello all"])
	assert_called(lock.greet.bind("all"))


func test_pass_ignored_method_is_real():
	ignore_method_when_doubling(Door, "price")
	var door = double(Door).new()
	assert_eq([door.price(1), door.is_locked()], [5, null])


func test_pass_ignoring_has_ended():
	assert_null(double(Door).new().price(1))


func test_pass_stub_kept_in_a_variable():
	var door = double(Door).new()
	var answer = stub(door.price)
	answer.to_call(func(size): return size * 2)
	assert_eq(door.price(4), 8)


func test_pass_stub_that_waits():
	var door = double(Door).new()
	stub(door, "price").to_call(slow_price)
	assert_eq(await door.price(1), 9)


func slow_price(_size):
	await get_tree().process_frame
	return 9


func test_pass_engine_methods_by_strategy():
	var door = double(Door, DOUBLE_STRATEGY.INCLUDE_NATIVE).new()
	stub(door, "get_child_count").to_return(4)
	assert_eq(door.get_child_count(), 4)
	assert_called_count(door.get_child_count, 1)
	assert_eq(double(Door).new().get_child_count(), 0)


func test_pass_doubles_are_classes_and_scenes():
	var Doubled = double(Door)
	assert_is(Doubled.new(), Doubled)
	var scene: PackedScene = double(load("res://door.tscn"))
	assert_true(scene.can_instantiate())


func test_pass_singleton():
	var time = partial_double_singleton(Time).new()
	stub(time.get_ticks_msec).to_return(7)
	assert_eq([time.get_ticks_msec(), time.WEEKDAY_MONDAY], [7, 1])
	assert_eq(time.get_offset_string_from_offset_minutes(60), "+01:00")
	assert_called_count(time.get_ticks_msec, 1)
