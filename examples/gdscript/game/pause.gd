extends Node
## Escape pauses the game and resumes it. While it is paused, Enter leads back to the menu.


func _unhandled_input(event: InputEvent) -> void:
	if event.is_action_pressed("ui_cancel"):
		get_tree().paused = not get_tree().paused
	elif event.is_action_pressed("ui_accept") and get_tree().paused:
		get_tree().paused = false
		get_tree().change_scene_to_file("res://game/menu.tscn")
