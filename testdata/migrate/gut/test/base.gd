class_name DoorTestBase
extends "res://addons/gut/test.gd"

const Door = preload("../door.gd")

var door


func before_each():
	super.before_each()
	door = add_child_autofree(Door.new())


func assert_file(path):
	assert_file_exists(path)
