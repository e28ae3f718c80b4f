extends RefCounted


func width() -> int:
	return 1
