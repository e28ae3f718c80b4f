extends GdTest

const Room := preload("../game/room.gd")


func hub(name := "hall") -> Dictionary:
	var top := {}
	top["left"] = {"up": top}
	top["right"] = {"up": top, "name": name}
	return top


func tower(floors: int, top: int) -> Array:
	var built := [top]
	for _floor in floors:
		built = [built]
	return built


func get_test_a_case_cases():
	return [[hub()]]


func test_a_case(given):
	assert_same(given["left"]["up"], given)


func test_comparisons():
	assert_eq(hub(), hub())
	assert_ne(hub(), hub("attic"))
	assert_has([1, hub()], hub())
	assert_not_has([hub()], hub("attic"))
	assert_eq(tower(300, 1), tower(300, 1))
	Gdt.assert_array([hub(), hub("attic")]).contains_exactly_in_any_order([hub("attic"), hub()])
	Gdt.forall([Gdt.gen_choice([hub()])], func(each): assert_eq(each, hub()), 2)
	assert_eq(hub(), hub("attic"))  # fails: ["right"]["name"]: expected "attic", got "hall"
	assert_eq(hub(), 1, "got {actual}")  # fails: got {"left": {"up": ...}
	assert_eq(tower(300, 1), tower(300, 2))  # fails: [0]: expected 2, got 1


func test_records():
	var room: Room = mock(Room)
	var given := hub()
	watch_signals(room)
	stub_with_args(room, "visit", [hub()])
	room.visit(given)
	room.entered.emit(given)
	given["right"]["name"] = "changed"
	assert_called_with(room, "visit", [hub()])
	assert_signal_emitted_with(room, "entered", [hub()])


func test_a_snapshot():
	var room := Room.new()
	room.links = [room, room]
	assert_snapshot(room, "room")  # fails: contains itself
	assert_snapshot(hub(), "hub")  # fails: contains itself
	room.links.clear()


func test_migrated():
	GdtGut.assert_eq_deep(hub(), hub())
	GdtGut.assert_ne_deep(hub(), hub("attic"))
	GdtGut.assert_has([hub()], hub())
	GdtUnit.assert_dict(hub()).is_equal(hub())
	GdtUnit.assert_dict(hub()).is_not_equal(hub("attic"))  # fails: contain themselves
