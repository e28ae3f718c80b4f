extends GdTest


func test_damage_lowers_points():
	var health = add_child_autofree(Health.new())
	health.damage(30)
	assert_eq(health.points, 70)


func test_the_player_dies_of_one_big_hit():
	var player = add_child_autofree(load("res://player.tscn").instantiate())
	var health = player.get_node("Health")
	watch_signals(health)
	health.damage(80)
	assert_signal_emitted(health, "died")
