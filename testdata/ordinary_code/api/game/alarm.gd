extends RefCounted


static func silence(timer: Timer) -> void:
	timer.stop()
