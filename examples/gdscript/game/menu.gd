extends Control


func play() -> void:
	get_tree().change_scene_to_file("res://game/level.tscn")
