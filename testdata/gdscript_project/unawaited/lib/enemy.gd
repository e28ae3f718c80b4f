extends RefCounted

signal stopped


func run() -> void:
	await stopped
	assert(false)
