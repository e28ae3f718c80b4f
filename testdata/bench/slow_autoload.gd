extends Node


func _ready() -> void:
	var end: int = Time.get_ticks_msec() + 3000
	while Time.get_ticks_msec() < end:
		pass
