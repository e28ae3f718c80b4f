

func test_strike_NUMBER() -> void:
	var unit := MAKE
	unit.wear_badge()
	CHECK(unit.strike_0(NUMBER) == 2 * NUMBER)
	unit.free()
