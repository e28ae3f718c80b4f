extends GdTest


func test_outside_the_editor() -> void:
	assert_false(scene_runner("res://ring.tscn").scene.is_previewed)
	find_editor_plugin("spawner")  # fails: only in the editor
