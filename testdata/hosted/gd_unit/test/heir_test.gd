extends "base.gd"


func number() -> int:
	return 2
