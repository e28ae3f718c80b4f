extends Node


func width() -> int:
	return 2
