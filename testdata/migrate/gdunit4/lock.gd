class_name Lock
extends Node2D

signal turned(pins)

enum Grade { CHEAP = 3, STRONG = 7 }

class Pin:
	func height() -> int:
		return 2


@abstract class Blank:
	@abstract func cut() -> int


var maker := "unset"
var turns := 0
var physics_steps := 0
var process_steps := 0
var presses := 0
var breaks_when_processed := false


func _init(made_by: String, _year := 1990) -> void:
	maker = made_by


static func standard() -> String:
	return "DIN"


func grade() -> Grade:
	return Grade.STRONG


func turn(_key: Variant = "brass") -> void:
	turns += 1


func spare_key() -> Node:
	return self


func fit_to(frame: Node) -> void:
	frame.add_child(self)


func greet(who = "you"):
	return "hello %s" % who


func _secret() -> int:
	return 42


func _physics_process(_delta: float) -> void:
	physics_steps += 1


func _process(_delta: float) -> void:
	process_steps += 1
	if breaks_when_processed:
		var nothing: Variant = null
		nothing.turn()


func _unhandled_input(event: InputEvent) -> void:
	if event.is_pressed():
		presses += 1
