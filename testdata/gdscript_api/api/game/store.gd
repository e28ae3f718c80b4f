extends RefCounted

var opened := 0


func open() -> int:
	opened += 1
	return opened
