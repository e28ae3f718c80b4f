extends Node
## Works only beside the main scene, as many autoloads do.

@onready var label: Label = get_tree().current_scene.get_node("Score")


func _ready() -> void:
	get_tree().quit()
