extends GdTest


func test_sees_the_project_as_it_is():
	assert_eq(FileAccess.get_file_as_string(Boot.remembered + "data/level.txt"), "level\n")
	assert_eq(FileAccess.get_file_as_string("res://../notes.txt"), "outside\n")
	assert_eq(Array(DirAccess.get_files_at("res://data")), ["doomed.txt", "level.txt", "log.txt"])
	assert_eq(load("res://stats.tres").resource_name, "original")
	for path in ["res://test/golden.txt", "res://relative.txt", "res://fresh/deep/new.txt"]:
		assert_false(FileAccess.file_exists(path), path)


func test_sees_what_the_boot_wrote():
	assert_eq(FileAccess.get_file_as_string("res://booted.txt"), "booted")
