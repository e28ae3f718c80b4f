class_name Player
extends Node2D

@export_range(50, 600) var speed := 300.0


func _physics_process(delta: float) -> void:
	position.x += Input.get_axis("ui_left", "ui_right") * speed * delta


func _draw() -> void:
	draw_rect(Rect2(-16, -16, 32, 32), Color.SKY_BLUE)
