extends RefCounted


static func check_later(value: int) -> void:
	await Engine.get_main_loop().create_timer(0.0 if value == 1 else 600.0).timeout
	Checks.is_one(value)


func run() -> void:
	await check_later(2)
