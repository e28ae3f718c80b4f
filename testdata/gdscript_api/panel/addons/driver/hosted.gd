@tool
extends "user.gd"


func _drive():
	await _until(_is_listed.bind("test_shuts"))
	await _run(_button("Run All").pressed.emit)
	print("driver: all | ", _count())
	await _run_row("test_opens")
	print("driver: row | ", _count())
