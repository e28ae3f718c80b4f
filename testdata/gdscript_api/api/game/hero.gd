class_name Hero
extends Node2D

signal hit(amount)
signal died
signal many(a, b, c, d, e, f)

@export var speed := 2.5
@export_range(0.1, 100) var armour := 5.0
var health := 10:
	set(value):
		health = mini(value, 10)
var title: String:
	get:
		return "hero"
var home := Vector2.ZERO
var process_steps := 0
var physics_steps := 0


func _process(_delta):
	process_steps += 1


func _physics_process(_delta):
	physics_steps += 1


func get_speed():
	return speed


func set_speed(value):
	speed = value


func hurt(amount: int) -> void:
	health -= amount
	hit.emit(amount)
	if health <= 0:
		died.emit()
