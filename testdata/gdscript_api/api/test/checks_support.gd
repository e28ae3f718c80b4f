extends RefCounted


static func assert_alive(health):
	Gdt.assert_gt(health, 0)
