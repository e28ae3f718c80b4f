extends GdTest

var hero: Hero


func before_each():
	hero = autoref(Hero.new())


func test_hold():
	hero.speed = 9
	hero.hit.connect(_on_hit)
	assert_exports(hero, "speed", TYPE_FLOAT)
	assert_property(hero, "speed", 2.5)
	assert_readonly_property(hero, "title")
	assert_property_with_range(hero, "armour", 0.1, 100)
	assert_accessors(hero, "speed", 9, 3)
	assert_has_method(hero, "hurt")
	assert_has_signal(hero, "died")
	assert_connected(hero, self, "hit", "_on_hit")
	assert_not_connected(hero, self, "died")
	assert_not_freed(hero)
	assert_no_new_orphans()
	hero.free()
	assert_freed(hero)
	assert_null(hero)
	assert_eq(hero, null)


func test_fail():
	assert_exports(hero, "health", TYPE_INT)  # fails: to be exported
	assert_exports(hero, "speed", TYPE_INT)  # fails: exported as "int", got "float"
	assert_property(hero, "speed", 1.0)  # fails: to be 1.0, got 2.5
	assert_property(hero, "typo", null)  # fails: has no property "typo"
	assert_readonly_property(hero, "health")  # fails: went from 10 to 9
	assert_readonly_property(hero, "home")  # fails: to be read-only
	assert_eq([hero.health, hero.home], [10, Vector2.ZERO])
	assert_property_with_range(hero, "armour", 0, 100)  # fails: got [0.1, 100.0]
	assert_property_with_range(hero, "speed", 0, 1)  # fails: with a range
	assert_accessors(hero, "title", "", "")  # fails: "get_title" and "set_title"
	assert_has_method(hero, "heal")  # fails: the method "heal"
	assert_has_signal(null, "hit")  # fails: the signal "hit"
	assert_connected(hero, self, "hit")  # fails: to be connected
	assert_not_connected(hero, self, "typo")  # fails: has no signal "typo"
	assert_freed(hero)  # fails: to be freed
	assert_not_freed(null)  # fails: a live object
	autofree(Node.new())
	assert_no_new_orphans()  # fails: no new orphan nodes, got 1


func test_expected_errors_do_not_fail():
	assert_no_push_error()
	push_error("out of ammo")
	push_warning("low on ammo")
	hero.get_child(3)
	Gdt.push_error("captured 42")
	Gdt.push_warning("careful")
	assert_push_error("out of ammo")
	assert_push_error("/captured \\d+/")
	assert_push_warning("careful")
	assert_engine_warning("low on")
	assert_engine_error("out of bounds")
	assert_warning_count(2)
	assert_eq(get_errors().size(), 5)


func test_counted_errors_do_not_fail():
	push_error("one")
	push_error("two")
	assert_error_count(2)


func test_errors_that_did_not_come():
	Gdt.push_error("out of ammo")
	assert_push_error("ammo")  # fails: got ["out of ammo"]
	assert_push_warning("out of ammo")  # fails: expected a warning
	assert_no_push_error()  # fails: expected 0 error(s)


func test_an_error_that_nothing_expects():
	push_error("expected")
	push_error("surprise")  # fails: surprise
	assert_push_error("expected")


func test_heap_delta():
	var bytes := PackedByteArray()
	bytes.resize(1_000_000)
	assert_gt(current_heap_delta(), 900_000)


func _on_hit(_amount):
	pass
