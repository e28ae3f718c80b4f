extends Node

var remembered := ProjectSettings.globalize_path("res://")


func _ready():
	FileAccess.open("res://booted.txt", FileAccess.WRITE).store_string("booted")
