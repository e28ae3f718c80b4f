extends Node

var balance := 100
var frames := 0
@onready var clerk = _hire()


func _process(_delta):
	frames += 1


func withdraw(amount: int) -> int:
	balance -= amount
	return balance


func _hire():
	var node := Node.new()
	add_child(node)
	return node
