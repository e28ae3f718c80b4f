extends "res://test/abstract_base.gd"


func subject() -> int:
	return 1
