extends RefCounted

signal entered(by)
signal opened

enum Tier { LOW = 1, HIGH = 2 }
enum Wing { LEFT = -1, MIDDLE = 0 }

const WIDTH := 3

var height := 5
var links := []


class Key:
	var teeth := 0:
		set(value):
			teeth = value + 1


func visit(_by) -> void:
	pass


func tier() -> Tier:
	return Tier.HIGH


func side() -> Wing:
	return Wing.LEFT


func when_open() -> Signal:
	return opened  # There is no await here.


func untyped_signal():
	return opened


func open_soon() -> Signal:
	var later := func() -> void:
		await Engine.get_main_loop().process_frame
		opened.emit()
	later.call()
	return opened


func slowly() -> int:
	await Engine.get_main_loop().process_frame
	return 7


func fill(_a := [], _b = {}, _c: Array[int] = [1, WIDTH], _d := {"x, y": [")"]}, _e := PackedStringArray()) -> void:
	pass


func raise(_by: int, _to = height, _note = null) -> void:
	pass
