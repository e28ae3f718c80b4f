class_name Coin
extends Node2D

signal collected

const REACH := 24.0

@export var player: Player
var prize := Prize.new()


func _physics_process(_delta: float) -> void:
	if player and position.distance_to(player.position) < REACH:
		collect()


func _draw() -> void:
	draw_circle(Vector2.ZERO, 10, Color.GOLD)


func collect() -> void:
	Score.add(prize.roll())
	collected.emit()
	queue_free()
