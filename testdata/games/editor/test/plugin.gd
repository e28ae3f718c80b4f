## @host editor
extends GdTest


func test_spawns_and_undoes() -> void:
	EditorInterface.open_scene_from_path("res://ring.tscn")
	await wait_process_frames(2)
	var scene := EditorInterface.get_edited_scene_root()
	var plugin := find_editor_plugin("spawner")
	plugin.button.pressed.emit()
	assert_eq(scene.get_child_count(), 1)
	var history: EditorUndoRedoManager = plugin.get_undo_redo()
	history.get_history_undo_redo(history.get_object_history_id(scene)).undo()
	assert_eq(scene.get_child_count(), 0)


func test_tool_script() -> void:
	assert_null(EditorInterface.get_edited_scene_root())
	var runner := scene_runner("res://ring.tscn")
	EditorInterface.inspect_object(runner.scene)
	await runner.simulate_frames(3)
	assert_true(runner.scene.is_previewed)
	EditorInterface.inspect_object(null)


func test_double() -> void:
	assert_not_null(mock(preload("res://ring.gd")))


func test_lost_node() -> void:
	assert_not_null(Sprite2D.new())


func test_error() -> void:
	push_error("heard")  # fails: heard


func test_disabled_plugin() -> void:
	EditorInterface.set_plugin_enabled("spawner", false)
	find_editor_plugin("spawner")  # fails: is not running


func test_plugin_is_back() -> void:
	assert_not_null(find_editor_plugin("spawner"))
	find_editor_plugin("nothing")  # fails: there is no plugin
