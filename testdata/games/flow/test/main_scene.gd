## @main_scene
extends GdTest

var runner: SceneRunner


func before_each() -> void:
	runner = scene_runner()
	assert_eq(runner.scene.name, &"Menu")
	assert_eq(runner.scene.get_child_count(), 1)
	assert_true(runner.scene.was_current)


func test_adds_a_node() -> void:
	runner.scene.add_child(Node.new())


func test_leaves_it() -> void:
	await runner.simulate_click_control(runner.find_child("Play"))
	await runner.wait_for_scene_change()


func test_the_command_line_names_no_file() -> void:
	assert_eq(OS.get_cmdline_args(), PackedStringArray())
