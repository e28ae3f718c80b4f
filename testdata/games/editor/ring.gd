@tool
extends Node2D

@export var radius := 4.0

var is_previewed := false


func _ready() -> void:
	is_previewed = Engine.is_editor_hint()
