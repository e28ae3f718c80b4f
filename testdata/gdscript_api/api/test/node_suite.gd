extends Node

var runs := 0
@onready var tree := get_tree()


func test_is_in_the_tree():
	runs += 1
	await tree.process_frame
	Gdt.expect_eq(runs, 1)


func test_gets_a_new_instance():
	runs += 1
	Gdt.expect_eq(runs, 1)
