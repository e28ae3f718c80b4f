func test_writes_NUMBER():
	assert_eq(FileAccess.open("res://packs/0.bin", FileAccess.READ).get_8(), 120)
	assert_true(FileAccess.open("res://game/0/3000.tres", FileAccess.WRITE).store_string("changed"))
