class_name Item
extends RefCounted

signal used

static var catalogue := {}

var other: Variant


func listen_to_itself() -> void:
	used.connect(func() -> void: other = 1)
