extends Node

var total := 0


func _ready() -> void:
	for step in 3:  # hits 1
		total += step  # hits 3


func double() -> int:
	return total * 2  # hits 2
