extends Node

signal opened(by)

var label := "front"
var weight := 0.0


func open(by = "nobody"):
	opened.emit(by)


func is_locked() -> bool:
	return true


func price(_size: int) -> int:
	return 5


func _process(delta):
	weight += delta
