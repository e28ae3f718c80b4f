extends GdUnitTestSuite

const Door = preload("res://door.gd")


class Key:
	var teeth := 3


class MasterKey:
	extends Key


func test_fail_equal_object_is_another_argument() -> void:
	var lock: Variant = mock(Lock)
	lock.turn(Key.new())
	verify(lock).turn(Key.new())


func test_fail_stub_for_an_equal_object() -> void:
	var lock: Variant = mock(Lock)
	do_return("hi").on(lock).greet(Key.new())
	assert_that(lock.greet(Key.new())).is_equal("hi")


func test_fail_stub_for_another_number_type() -> void:
	var lock: Variant = mock(Lock)
	do_return("hi").on(lock).greet(1)
	assert_that(lock.greet(1.0)).is_equal("hi")


func test_fail_any_class_means_that_script() -> void:
	var lock: Variant = mock(Lock)
	lock.turn(MasterKey.new())
	verify(lock).turn(any_class(Key))


func test_fail_arguments_are_not_copied() -> void:
	var lock: Variant = mock(Lock)
	var ring := ["brass"]
	lock.turn(ring)
	ring.clear()
	verify(lock).turn(["brass"])


func test_fail_enum_starts_at_its_first_value() -> void:
	assert_int(mock(Lock).grade()).is_zero()


func test_fail_constructor_runs() -> void:
	assert_str(mock(Lock).maker).is_equal("unset")


func test_fail_deep_stub_gives_null() -> void:
	assert_object(mock(Lock, RETURN_DEEP_STUB).spare_key()).is_not_null()


func test_pass_deep_stub_gives_defaults() -> void:
	assert_int(mock(Door, RETURN_DEEP_STUB).price(1)).is_zero()


func test_fail_mock_of_a_scene_is_real() -> void:
	assert_bool(mock("res://door.tscn").is_locked()).is_false()


func test_fail_engine_method_is_an_interaction() -> void:
	var door: Variant = mock(Door)
	door.get_child_count()
	verify_no_interactions(door)


func test_pass_engine_and_static_methods() -> void:
	var lock: Variant = mock(Lock)
	do_return(4).on(lock).get_child_count()
	do_return("ISO").on(lock).standard()
	lock.add_child(auto_free(Node.new()))
	assert_array([lock.get_child_count(), lock.standard(), Lock.standard()]).is_equal([4, "ISO", "DIN"])
	assert_array(mock(Lock, CALL_REAL_FUNC).get_children()).is_empty()


func test_fail_static_method_gives_the_zero_value() -> void:
	assert_that(mock(Lock).standard()).is_null()


func test_pass_spy_copies_engine_properties() -> void:
	var lock: Lock = auto_free(Lock.new("me"))
	lock.position = Vector2.ONE
	var watched: Lock = spy(lock)
	assert_array([watched.position, watched.maker]).is_equal([Vector2.ONE, "me"])


func test_pass_spy_of_a_callable() -> void:
	var add: Variant = spy(func(a: int, b: int) -> int: return a + b)
	add.bind(2)
	assert_int(add.call(1)).is_equal(3)
	verify(add).call(1)


func test_fail_callable_got_another_argument() -> void:
	var ignore: Variant = spy(func(_a: int) -> void: pass)
	ignore.call(1)
	verify(ignore).call(2)


func test_pass_count_of_an_engine_method() -> void:
	var timer: Variant = mock(Timer)
	verify_no_interactions(timer)
	timer.set_wait_time(2.0)
	verify(timer, 1).set_wait_time(2.0)


func test_fail_count_of_an_engine_method() -> void:
	var timer: Variant = mock(Timer)
	timer.stop()
	verify(timer, 0).stop()


func test_fail_spy_takes_no_stub() -> void:
	var door: Variant = spy(auto_free(Door.new()))
	do_return(9).on(door).price(1)
	assert_int(door.price(1)).is_equal(9)


func test_pass_stub_of_a_spy_is_a_call() -> void:
	var door: Variant = spy("res://door.tscn")
	do_return(9).on(door).price(1)
	verify(door).price(1)


func test_fail_stub_of_a_void_method() -> void:
	var lock: Variant = mock(Lock, CALL_REAL_FUNC)
	do_return(null).on(lock).turn()
	lock.turn()
	assert_int(lock.turns).is_equal(1)


func test_fail_null_is_no_text() -> void:
	var lock: Variant = mock(Lock)
	do_return(null).on(lock).standard()
	assert_str(lock.standard()).is_empty()


func test_pass_what_has_no_double() -> void:
	var frame: Node = auto_free(load("res://frame.tscn").instantiate())
	assert_array([mock("res://frame.tscn"), spy(frame), spy("res://door.gd")]).is_equal([null, null, null])


func test_fail_inner_class_of_a_nameless_script() -> void:
	assert_object(mock(Key)).is_not_null()


func test_pass_inner_class_of_a_named_script() -> void:
	assert_int(mock(Lock.Pin).height()).is_zero()


func test_fail_abstract_class() -> void:
	assert_object(mock(Lock.Blank)).is_not_null()
