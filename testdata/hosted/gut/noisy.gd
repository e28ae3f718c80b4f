extends Node


func _ready() -> void:
	push_error("no controller found")
