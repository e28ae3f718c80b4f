extends "../lib/base.gd"

var helper


func before_each():
	helper = Support.new()


func test_forgets_a_preloaded_helper():
	Support.check_later(2)


func test_forgets_a_named_class():
	Checks.is_one_soon(2)


func test_forgets_an_instance():
	helper.run()


func test_forgets_an_inherited_helper():
	inherited_check()


func test_forgets_in_a_function_that_it_calls():
	start_check()


func start_check():
	Checks.is_one_soon(2)


func test_starts_game_code_of_the_same_name():
	var enemy := preload("res://lib/enemy.gd").new()
	enemy.run()
	assert_not_null(enemy)
