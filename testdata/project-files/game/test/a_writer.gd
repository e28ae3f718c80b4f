extends GdTest


func write(path, text):
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
	assert(FileAccess.get_file_as_string(path) == text)


func test_overwrites():
	write("res://data/level.txt", "changed")
	write("res://booted.txt", "changed")
	write("res://../notes.txt", "changed")


func test_appends():
	var file := FileAccess.open(Boot.remembered + "data/log.txt", FileAccess.READ_WRITE)
	file.seek_end()
	file.store_string("second")
	file.close()
	assert_eq(FileAccess.get_file_as_string("res://data/log.txt"), "first\nsecond")


func test_creates():
	assert_eq(DirAccess.make_dir_recursive_absolute("res://fresh/deep"), OK)
	write("res://fresh/deep/new.txt", "new")
	write("res://test/golden.txt", "new")
	write("relative.txt", "new")
	assert_true(FileAccess.file_exists("res://relative.txt"))


func test_deletes_and_renames():
	assert_eq(DirAccess.remove_absolute(ProjectSettings.globalize_path("res://data/doomed.txt")), OK)
	assert_eq(DirAccess.rename_absolute("res://data/moved", "res://data/renamed"), OK)
	assert_eq(Array(DirAccess.get_files_at("res://data")), ["level.txt", "log.txt"])
	assert_eq(FileAccess.get_file_as_string("res://data/renamed/inner.txt"), "inner\n")


func test_saves_a_resource():
	var stats := load("res://stats.tres")
	stats.resource_name = "changed"
	assert_eq(ResourceSaver.save(stats), OK)
	assert_true("changed" in FileAccess.get_file_as_string("res://stats.tres"))
