extends GdTest

var runner: SceneRunner


func before_all() -> void:
	runner = scene_runner("res://menu.tscn")
	runner.simulate_key_pressed(KEY_A)


func before_each() -> void:
	assert_eq(Engine.get_main_loop().current_scene, runner.scene)
	assert_true(Input.is_key_pressed(KEY_A))
	assert_false(Input.is_key_pressed(KEY_B))


func test_other_keys() -> void:
	runner.simulate_key_released(KEY_A)
	runner.simulate_key_pressed(KEY_B)


func test_another_scene() -> void:
	scene_runner("res://level.tscn")


func test_leaves_the_scene() -> void:
	runner.find_child("Play").pressed.emit()
	await runner.wait_for_scene_change()


func test_last() -> void:
	pass


class describe_set_up:
	extends GdTest

	var node: Node

	func before_all() -> void:
		node = add_child_autofree(Node.new())

	func test_first() -> void:
		assert_not_freed(node)

	func test_second() -> void:
		assert_not_freed(node)
