extends Control

@export var title := "default"
var events: Array[InputEvent] = []
var clicks := []


func _ready():
	for button in [$Play, $Layer/Box/Quit]:
		button.pressed.connect(func(): clicks.append(button.text))


func _input(event):
	events.append(event)


func greeting() -> String:
	return "welcome to " + title
