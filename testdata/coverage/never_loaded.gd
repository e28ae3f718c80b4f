func unused() -> void:
	print("never")  # hits 0
