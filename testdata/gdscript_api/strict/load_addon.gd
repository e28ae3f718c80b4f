extends SceneTree


func _init() -> void:
	_load_all("res://addons/gdextest")
	quit()


func _load_all(folder: String) -> void:
	for file: String in DirAccess.get_files_at(folder):
		if file.ends_with(".gd") and load(folder.path_join(file)):
			print("loaded ", file)
	for child: String in DirAccess.get_directories_at(folder):
		_load_all(folder.path_join(child))
