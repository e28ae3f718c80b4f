@tool
extends EditorPlugin

var button: Button


func _enter_tree() -> void:
	button = Button.new()
	button.pressed.connect(_spawn)
	add_control_to_container(CONTAINER_TOOLBAR, button)


func _exit_tree() -> void:
	button.free()


func _spawn() -> void:
	var scene := EditorInterface.get_edited_scene_root()
	var marker := Marker2D.new()
	get_undo_redo().create_action("Spawn")
	get_undo_redo().add_do_method(scene, &"add_child", marker)
	get_undo_redo().add_do_reference(marker)
	get_undo_redo().add_undo_method(scene, &"remove_child", marker)
	get_undo_redo().commit_action()
