extends RefCounted


func help():
	pass
