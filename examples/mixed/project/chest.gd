class_name Chest
extends RefCounted

var items: int


func _init(initial_items: int) -> void:
	items = initial_items


func empty_into(inventory: Inventory) -> void:
	items = inventory.add(items)
