class_name GdextestMainLoop
extends "res://addons/gdextest/main.gd"
## The main loop of an engine that starts the project's main scene.


func _initialize() -> void:
	if DisplayServer.get_name() == "headless":
		preload("res://addons/gdextest/runtime/headless_window.gd").give_project_size(root)
	super()
