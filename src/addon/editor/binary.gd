@tool
extends RefCounted
## Finds the gdextest program.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const VARIABLES: Array[String] = ["GDEXTEST_BIN", "GDTEST_BIN"]
## Below the project and each folder above it in the repository: a copy of the program, or a checkout's launcher.
const LOCAL_FOLDERS: Array[String] = [
	"", "bin", "tools", "addons/gdextest/bin", "gdextest", "extern/gdextest", "thirdparty/gdextest"
]
const NOT_FOUND := "Cannot find gdextest. Set GDEXTEST_BIN, put it in the project's bin folder, or add it to PATH."


## Empty if there is none. A variable that is set always wins, so that a mistake in it shows.
static func find(project: String) -> String:
	for variable in VARIABLES:
		if OS.get_environment(variable):
			return OS.get_environment(variable)
	var is_windows := OS.get_name() == "Windows"
	var folders: PackedStringArray = []
	for root in _repository_folders(project):
		folders.append_array(LOCAL_FOLDERS.map(root.path_join))
	folders.append_array(_path_folders())
	for folder in folders:
		for name: String in ["gdextest.exe", "gdextest.cmd"] if is_windows else ["gdextest"]:
			if FileAccess.file_exists(folder.path_join(name)):
				return folder.path_join(name)
	return ""


## An editor started from the desktop often lacks the shell's PATH, and with it both gdextest and Cargo.
static func add_cargo_to_path() -> void:
	var home := OS.get_environment("USERPROFILE" if OS.get_name() == "Windows" else "HOME")
	var folder := home.path_join(".cargo/bin")
	if folder not in _path_folders():
		OS.set_environment("PATH", _path_separator().join(_path_folders() + PackedStringArray([folder])))


static func _path_folders() -> PackedStringArray:
	return OS.get_environment("PATH").split(_path_separator(), false)


static func _path_separator() -> String:
	return ";" if OS.get_name() == "Windows" else ":"


## The project, and the folders above it up to the root of its Git repository if it is in one.
static func _repository_folders(project: String) -> Array[String]:
	var folders: Array[String] = [project]
	while not _is_repository(folders[-1]):
		if folders[-1].get_base_dir() == folders[-1]:
			return [project]
		folders.append(folders[-1].get_base_dir())
	return folders


static func _is_repository(folder: String) -> bool:
	return DirAccess.dir_exists_absolute(folder.path_join(".git")) or FileAccess.file_exists(folder.path_join(".git"))
