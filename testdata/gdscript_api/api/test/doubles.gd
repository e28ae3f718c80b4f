extends GdTest

const Shop := preload("../game/shop.gd")


func test_a_mock_returns_zero_values():
	var shop: Shop = mock(Shop)
	var names: Array[String] = shop.names()
	var items: Array[Shop.Item] = shop.items()
	var prices: Dictionary[String, int] = shop.prices()
	assert_eq(
		[shop.open(), shop.tax(), names, items, prices, shop.mood(), shop.find("axe")], [0, 0.0, [], [], {}, 0, null]
	)
	shop.restock("bow")
	assert_eq(shop.stock, ["axe"])
	assert_eq(Shop.currency(), "gold")


func test_a_partial_mock_runs_the_real_code():
	var shop: Shop = partial_mock(Shop)
	stub_with_args(shop, "price", ["axe"], 100)
	assert_eq([shop.total(), shop.margin, shop.sum(1, 2, 3), shop.find("axe")], [105, 3, 6, 0])
	assert_eq(await shop.slowly(), "done")
	assert_eq(get_calls(shop, "price"), [["axe", 1], ["sword", 1]])
	assert_eq(get_call_log(shop)[3], ["sum", [1, 2, 3]])
	stub(shop, "restock")
	shop.restock("bow")
	stub_to_do_nothing(shop, "restock")
	shop.restock("lance")
	assert_eq(shop.stock, ["axe", "bow"])


func test_a_spy_copies_and_leaves_the_original_alone():
	var real := Shop.new()
	real.open()
	var watched: Shop = spy(real)
	assert_eq([watched.open(), real.opened], [2, 1])
	assert_call_count(watched, "open", 1)


func test_stub_order():
	var shop: Shop = mock(Shop)
	stub_with_args(shop, "price", [Gdt.matching("^a"), Gdt.any_int()], 1)
	stub_with_args(shop, "price", [Gdt.any(), Gdt.satisfying(func(n): return n > 0)], 2)
	assert_eq([shop.price("axe"), shop.price("bow"), shop.price("bow", 0)], [1, 2, 0])
	stub(shop, "price", 3)
	stub(shop, "price", 4)
	stub_with_args(shop, "price", ["axe", 1], 5)
	assert_eq([shop.price("axe"), shop.price("arrow")], [5, 4])
	stub_to_call(shop, "price", func(item, count): return item.length() + count)
	stub_to_call_super(shop, "price", ["sword", 2])
	assert_eq([shop.price("bow", 2), shop.price("sword", 2)], [5, 10])
	reset_double(shop)
	assert_no_calls(shop)


func test_stubs_take_the_declared_type():
	var shop: Shop = mock(Shop)
	stub(shop, "tax", 1)
	stub(shop, "names", ["bow"])
	stub(shop, "prices", {"bow": 2})
	var names: Array[String] = shop.names()
	assert_eq([shop.tax(), names, shop.prices()], [1.0, ["bow"], {"bow": 2}])
	stub(shop, "tax", "high")  # fails: tax returns float


func test_calls():
	var shop: Shop = mock(Shop)
	shop.open()
	shop.price("axe", 2)
	shop.tax()
	assert_called(shop, "open")
	assert_not_called(shop, "total")
	assert_called_with(shop, "price", [Gdt.any_string(), 2])
	assert_call_count_with(shop, "price", [Gdt.any_float(), Gdt.any_bool()], 0)
	assert_called_in_order(shop, ["open", "tax"])
	assert_called(shop, "total")  # fails: at least 1 call(s) of total
	assert_not_called(shop, "open")  # fails: expected 0 call(s) of open
	assert_call_count(shop, "open", 2)  # fails: expected 2 call(s)
	assert_called_with(shop, "price", [Gdt.any_of_type(TYPE_INT), 2])  # fails: with [any int, 2]
	assert_called_in_order(shop, ["tax", "open"])  # fails: got ["open", "price", "tax"]
	assert_no_calls(shop)  # fails: expected no calls
	assert_not_called(shop, "typo")  # fails: "typo" is not doubled
	assert_not_called(Shop.new(), "open")  # fails: is not a double
	stub(shop, "currency", "x")  # fails: "currency" is not doubled
	mock(42)  # fails: cannot double 42


func test_inner_and_abstract_classes():
	var item: Shop.Item = mock(Shop.Item)
	assert_eq(item.price(), "")
	mock(Shop.Item, true, [1, 2, 3])  # fails: _init does not take the arguments
	assert_eq(partial_mock(Shop.Item, true, ["a bow"]).price(), "1 gold for a bow")
	var supplier: Shop.Supplier = mock(Shop.Supplier)
	stub(supplier, "deliver", 3)
	assert_eq(supplier.deliver(1), 3)


func test_nodes_and_scenes():
	var hero: Hero = mock(Hero)
	hero.hurt(20)
	assert_eq(hero.health, 10)
	var menu = add_child_autofree(partial_mock(load("res://game/menu.tscn")))
	assert_eq(menu.greeting(), "welcome to the menu")
	assert_called(menu, "greeting")


func test_engine_classes():
	var dice = mock(RandomNumberGenerator)
	stub(dice, "randi_range", 6)
	assert_eq([dice.randi_range(1, 2), dice.randf()], [6, 0.0])
	assert_called_with(dice, "randi_range", [1, 2])
	var timer = partial_mock(Timer)
	timer.set_wait_time(3.0)
	assert_eq(timer.get_wait_time(), 3.0)
	assert_called(timer, "set_wait_time")


func test_an_engine_class_cannot_prove_an_absence():
	var timer: Timer = mock(Timer)
	timer.set_wait_time(3.0)
	assert_not_called(timer, "set_wait_time")  # fails: misses typed calls
	assert_no_calls(timer)  # fails: misses typed calls


func test_an_engine_class_cannot_prove_a_count():
	var timer = partial_mock(Timer)
	var typed: Timer = timer
	timer.set_wait_time(3.0)
	typed.set_wait_time(3.0)
	assert_called_in_order(timer, ["set_wait_time"])
	assert_call_count(timer, "set_wait_time", 1)  # fails: misses typed calls of set_wait_time
	assert_call_count_with(timer, "set_wait_time", [3.0], 1)  # fails: misses typed calls
	get_calls(timer, "set_wait_time")  # fails: misses typed calls
	get_call_log(timer)  # fails: misses typed calls


func test_an_autoload():
	Bank.withdraw(10)
	var bank := mock_singleton("Bank")
	stub(bank, "withdraw", 7)
	assert_same(bank.get_node("/root/Bank"), bank)
	assert_eq([Bank.withdraw(50), bank.withdraw(1)], [7, 7])
	assert_call_count(bank, "withdraw", 2)
	await wait_process_frames(2)
	assert_eq(bank.frames, 0)
	mock_singleton("Nobody")  # fails: is not a GDScript autoload


func test_the_autoload_came_back():
	var frames: int = Bank.frames
	assert_same(Bank.get_node("/root/Bank"), Bank)
	assert_eq([Bank.withdraw(10), Bank.get_children()], [80, [Bank.clerk]])
	await wait_process_frame()
	assert_eq(Bank.frames, frames + 1)
	mock_singleton("Bank")
	assert_eq(Bank.withdraw(1), 0)
