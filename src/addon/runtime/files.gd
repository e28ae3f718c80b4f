extends RefCounted
## Temporary folders, private to this engine and removed before it ends.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")

static var _root := ""


static func create_temp_dir(name: String) -> String:
	var path := _temp_path(name)
	if path:
		_remove(path)
		DirAccess.make_dir_recursive_absolute(path)
	return path


static func delete_temp_dir(name: String) -> void:
	var path := _temp_path(name.trim_prefix(_root + "/") if _root else name)
	if path:
		_remove(path)


## Whether `name` stays below the folder that it is joined to.
static func is_safe_name(name: String) -> bool:
	var is_plain := func(part: String) -> bool: return part.is_valid_filename() and part not in [".", ".."]
	return Array(name.split("/")).all(is_plain)


static func is_empty(path: String) -> bool:
	var folder := _open(path)
	if folder:
		return folder.get_files().is_empty() and folder.get_directories().is_empty()
	return FileAccess.file_exists(path) and FileAccess.get_size(path) == 0


static func _temp_path(name: String) -> String:
	if not is_safe_name(name):
		Run.check(false, "", '%s cannot name a temporary folder: use a plain name such as "saves"', [name])
		return ""
	if _root.is_empty():
		_root = DirAccess.create_temp("gdextest-%d" % OS.get_process_id(), true).get_current_dir()
		Run.exit_hooks.append(_remove.bind(_root))
	return _root.path_join(name)


static func _open(path: String) -> DirAccess:
	var folder := DirAccess.open(path)
	if folder:
		folder.include_hidden = true
	return folder


## A link is removed, and what it points to is left alone.
static func _remove(path: String) -> void:
	var parent := DirAccess.open(path.get_base_dir())
	if parent == null:
		return
	var folder := null if parent.is_link(path) else _open(path)
	if folder:
		for entry in folder.get_files() + folder.get_directories():
			_remove(path.path_join(entry))
	parent.remove(path)
