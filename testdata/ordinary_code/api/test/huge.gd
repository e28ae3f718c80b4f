extends GdTest

const Room := preload("../game/room.gd")
const MANY := 5000


func numbers(odd_one: int) -> Array:
	var all := range(200_000)
	all[150_000] = odd_one
	return all


func reversed(items: Array) -> Array:
	var copy := items.duplicate()
	copy.reverse()
	return copy


func room(height: int) -> Room:
	var made := Room.new()
	made.height = height
	return made


func test_the_first_difference_is_shown():
	var half := "a".repeat(1_000_000)
	assert_eq(half + "b" + half, half + "c" + half)  # fails: at character 1000000
	assert_eq({"k": half + "b"}, {"k": half + "c"})  # fails: ["k"] at character 1000000
	assert_eq("\n" + half + "b", "\n" + half)  # fails: at character 1000001
	assert_eq(numbers(1), numbers(2))  # fails: [150000]: expected 2, got 1
	assert_eq(PackedInt32Array(numbers(1)), PackedInt32Array(numbers(2)))  # fails: [150000]: expected 2, got 1
	assert_eq(range(200_000), range(1, 200_001))  # fails: and at least 950 more
	assert_eq(numbers(1), half, "{actual} {expected}")  # fails: more
	assert_null(PackedStringArray([half, half]))  # fails: more
	fail(half)  # fails: more characters
	GdtGut.assert_eq_deep(numbers(1), numbers(2))  # fails: [150000]: expected 2, got 1
	GdtUnit.assert_array(numbers(1)).is_equal(numbers(2))  # fails: [150000]: expected 2, got 1


func test_records():
	var double: Room = mock(Room)
	watch_signals(double)
	double.visit(numbers(1))
	double.entered.emit(numbers(1))
	assert_called_with(double, "visit", [numbers(2)])  # fails: [0][150000]: expected 2, got 1
	assert_signal_emitted_with(double, "entered", [numbers(2)])  # fails: [0][150000]: expected 2, got 1


func test_a_snapshot():
	assert_snapshot(numbers(1), "numbers")
	assert_snapshot(numbers(2), "numbers")  # fails: differs from


## Comparing each with each would outlast the timeout.
## @timeout 30000
func test_any_order():
	var makers := [func(n): return n % 2, func(n): return {"at": [n]}, func(n): return Vector2(n, 1), room]
	for make: Callable in makers:
		var items := range(MANY * 2).map(make)
		Gdt.assert_array(items).contains_exactly_in_any_order(reversed(items)).contains(items)
		GdtUnit.assert_array(items.slice(0, 2000)).contains_exactly_in_any_order(reversed(range(2000).map(make)))
	Gdt.assert_array(range(40) + ["a", null]).contains_exactly_in_any_order([null, &"a", -0.0] + range(1, 40))
	GdtUnit.assert_array(range(40)).contains(GdtUnit.any_vector())  # fails: it lacks [any vector]
	Gdt.assert_array(range(MANY)).contains_exactly_in_any_order(range(1, MANY + 1))  # fails: missing [5000], extra [0]
