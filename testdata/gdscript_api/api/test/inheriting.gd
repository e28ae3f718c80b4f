extends "node_suite.gd"


func test_of_its_own():
	Gdt.expect_not_null(tree)
