class_name Checks


static func is_one(value: int) -> void:
	Gdt.assert_eq(value, 1)


static func is_one_soon(value: int) -> void:
	await Engine.get_main_loop().create_timer(0.0 if value == 1 else 600.0).timeout
	is_one(value)


static func forget() -> void:
	is_one_soon(2)
