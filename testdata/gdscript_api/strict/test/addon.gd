extends GdTest

@warning_ignore_start("return_value_discarded")


class Subject:
	enum Kind { FIRST = 1 }

	func _init(_size: int = 1) -> void:
		pass

	func kind() -> Kind:
		return Kind.FIRST

	func list(..._rest: Array) -> Array[int]:
		return []

	func act() -> void:
		pass


func test_doubles_compile() -> void:
	assert_not_null(mock(Subject))
	assert_not_null(mock(Timer))


func test_warnings_are_errors_in_addons() -> void:
	_load_all("res://addons/sloppy")
	assert_engine_error("has no static type")
	assert_engine_error("Failed to load script")


func test_every_script_loads() -> void:
	assert_gt(_load_all("res://addons/gdextest"), 30)
	assert_gt(_load_all("res://addons/panel"), 3)


func _load_all(folder: String) -> int:
	var loaded: int = 0
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and load(folder.path_join(file)):
			loaded += 1
	for child: String in DirAccess.get_directories_at(folder):
		loaded += _load_all(folder.path_join(child))
	return loaded
