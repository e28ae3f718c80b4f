extends Node

signal levelled

var coins := 0
var history := []
var level := 1:
	set(value):
		level = value
		coins += 10
		history.append(value)
		levelled.emit()
var stamina := 0:
	set(value):
		stamina = clampi(value, 0, max_stamina)
var max_stamina := 10
var is_tired: bool:
	get:
		return stamina < 5
var title := rank()
var greetings := 0


func _init() -> void:
	levelled.connect(func() -> void: greetings += 1)


func _ready() -> void:
	pass


func rank() -> String:
	return "squire"
