extends GdTest


func test_keeps_what_does_not_fit() -> void:
	var chest := Chest.new(Inventory.CAPACITY + 3)
	chest.empty_into(Inventory.new())
	assert(chest.items == 3)


func test_a_full_inventory_says_so_once() -> void:
	var inventory := Inventory.new()
	var filled: Variant = watch_signal(inventory, "filled")
	Chest.new(Inventory.CAPACITY).empty_into(inventory)
	Chest.new(1).empty_into(inventory)
	assert_eq(filled.count, 1)
