class_name Shapes
extends RefCounted
## Each comment gives the count that coverage must report for its line. Other lines must have none.

static var made_on_load := _one()

var size := 0:
	set(value):
		size = maxi(value, 0)  # hits 1
	get: return size + 1  # hits 1
var twice := func(value: int) -> int: return value * 2  # hits 1


static func _one() -> int: return 1  # hits 2


func grade(score: int) -> String:
	"""A block comment."""
	if score > 90:  # hits 3
		return "a"  # hits 1
	elif(score > 50 or score == 7):  # hits 2
		return "b"  # hits 1
	elif score < 0: return "invalid"  # hits 1
	else:
		# A comment.
		return "c"  # hits 1


func kind(value: Variant) -> String:
	match value:  # hits 3
		1, 2: return "small"  # hits 1
		[var first, ..] when first is int:
			return "list"  # hits 1
		"never":
			pass  # hits 0
		_:
			#region other
			var größe := "other"; größe += "!"  # hits 1
			#endregion
			return größe  # hits 1
	return ""  # hits 0


func sum(values: Array[int]) -> int:
	@warning_ignore("unused_variable")
	var unused := 0  # hits 1
	var kept := values.filter(  # hits 1
		func(value: int) -> bool:
			if value < 0:  # hits 3
				return false  # hits 1
			return true  # hits 2
	).map(
		func(value: int) -> int: return value  # hits 2
	)
	var total: int = (  # hits 1
		0
		+ 0
	)
	@warning_ignore("untyped_declaration")
	for value in kept:  # hits 1
		total += value  # hits 2
	while total > 10:  # hits 1
		total -= 10  # hits 2
	return total  # hits 1


func later() -> int:
	await Engine.get_main_loop().process_frame  # hits 1
	return 5  # hits 1


class Inner:
	var count := 0

	func _init() -> void:
		count = 0  # hits 1

	func on_thread(_index: int) -> void:
		pass  # hits 2000
