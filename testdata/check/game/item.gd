class_name Item
extends Resource

@export var price: int:
	set(value):
		Hud.label.text = str(value)
