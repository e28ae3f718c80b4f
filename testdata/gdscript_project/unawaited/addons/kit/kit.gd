extends Node

signal never


func check_later() -> void:
	await never
	Gdt.assert_true(false)
