extends GdTest

static var tests_in_engine := 0

var tree := Engine.get_main_loop() as SceneTree


func before_each() -> void:
	tests_in_engine += 1
	assert_eq(tree.root.get_children(), [Store])
	assert_null(tree.current_scene)
	assert_eq([tree.paused, Engine.time_scale, Engine.physics_ticks_per_second], [false, 1.0, 60])


func test_menu_leads_to_level() -> void:
	var runner := scene_runner("res://menu.tscn")
	assert_true(runner.scene.was_current)
	await runner.simulate_click_control(runner.find_child("Play"))
	await runner.wait_for_scene_change()
	assert_freed(runner.scene)
	assert_eq(runner.current_scene, tree.current_scene)
	assert_not_null(runner.find_child("Hero"))


func test_reload() -> void:
	var runner := scene_runner(preload("res://level.tscn"))
	for _round in 2:
		runner.current_scene.events = 7
		tree.reload_current_scene.call_deferred()
		await runner.wait_for_scene_change()
		assert_eq(runner.current_scene.events, 0)


func test_no_change() -> void:
	await scene_runner("res://level.tscn").wait_for_scene_change(50)  # fails: the scene did not change


func test_no_main_scene() -> void:
	scene_runner()  # fails: @main_scene


func test_ends_in_the_middle_of_a_change() -> void:
	scene_runner("res://menu.tscn").find_child("Play").pressed.emit()


func test_ends_late_in_a_frame_with_a_change() -> void:
	await tree.create_timer(0.0).timeout
	tree.change_scene_to_file("res://level.tscn")


func test_leaves_a_mess() -> void:
	tree.root.add_child(Node.new())
	tree.paused = true
	Engine.time_scale = 0.0
	Engine.physics_ticks_per_second = 5


func test_all_shared_one_engine() -> void:
	assert_eq(tests_in_engine, 8)
