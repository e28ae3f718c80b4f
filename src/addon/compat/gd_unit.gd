class_name GdtUnit
extends "gd_unit/fuzzers.gd"
## The functions of gdUnit4 that mean something else in [GdTestCompatGdUnit], or that it lacks.
## `gdextest migrate gdunit4` calls them.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

enum Comparator { EQUAL, LESS_THAN, LESS_EQUAL, GREATER_THAN, GREATER_EQUAL }

const TEMP_DIR := "user://tmp"
const REPORTS_ERRORS := "gdunit4/report/godot/push_error"


## As in gdUnit4, `push_error` and engine errors fail no test of the suite, unless its project setting says so.
static func ignore_pushed_errors() -> void:
	GdtWaiting.Errors.allow(func(_kind: String) -> bool: return not ProjectSettings.get_setting(REPORTS_ERRORS, false))


## gdUnit4 begins a test just before a physics step, which decides what its first wait lets happen.
static func begin_test() -> void:
	if not Run.state.has("has_begun"):
		Run.state["has_begun"] = true
		await Run.tree().physics_frame


## gdUnit4 lets the nodes of a test run on briefly, and a script error in that time fails it.
static func end_test() -> void:
	var is_first_call := not Run.state.has("has_ended")
	Run.state["has_ended"] = true
	if is_first_call and _has_own_nodes():
		await Api.wait_process_frame()
		await Api.wait_physics_frames(1)


static func node() -> Node:
	return _suite_node()


## One case for each row of arguments.
static func cases(rows: Array) -> Array:
	return range(rows.size()).map(func(index: int) -> Array: return [str(index), rows[index]])


static func row(rows: Array, index: int, size: int) -> Array:
	if rows[index].size() != size:
		Run.check(false, "", "expected a row of %s arguments, got %s", [size, rows[index]])
	return rows[index]


static func await_idle_frame() -> Signal:
	return Run.tree().process_frame


static func await_millis(milliseconds: int) -> Signal:
	return Run.tree().create_timer(milliseconds / 1000.0).timeout


## Gives the argument of the emission, or its arguments if it has not exactly one.
static func await_signal_on(source: Variant, name: String, arguments := [], timeout_ms := 2000) -> Variant:
	var object: Object = source if is_instance_valid(source) else null
	if object == null or not object.has_signal(name):
		return await Run.module(&"wait").refuse("%s has no signal %s" % [source, name])
	var emissions := _watch(object, name)
	var matches := func(given: Array) -> bool: return arguments.is_empty() or GdtValues.equal(given, arguments)
	var came: bool = await Run.module(&"wait").until(emissions.any.bind(matches), timeout_ms)
	if not Run.check(came, "", "timed out after %s ms: %s was not emitted with %s", [timeout_ms, name, arguments]):
		return null
	var found: Array = emissions.filter(matches)[0]
	return found[0] if found.size() == 1 else found


## `scene` is a packed scene, its path, or a node, which the test has to free itself.
static func scene_runner(scene: Variant, _verbose := false) -> Variant:
	var root: Node = scene if scene is Node else Run.own(_loaded(scene).instantiate())
	if root.get_parent() == null:
		Run.tree().root.add_child(root)
		Run.on_end(_take_out_of_tree.bind([root]))
	return Run.own(_part("gd_unit/scene_runner").new(root))


static func create_temp_dir(relative_path: String) -> String:
	var path := TEMP_DIR.path_join(relative_path)
	DirAccess.make_dir_recursive_absolute(path)
	return path


static func create_temp_file(relative_path: String, name: String, mode := FileAccess.WRITE) -> FileAccess:
	return FileAccess.open(create_temp_dir(relative_path).path_join(name), mode)


static func clean_temp_dir() -> void:
	_empty_folder(create_temp_dir(""))


static func resource_as_string(path: String) -> String:
	return FileAccess.get_file_as_string(path).replace("\r", "")


static func resource_as_array(path: String) -> PackedStringArray:
	return resource_as_string(path).split("\n")


static func resource_as_var(path: String) -> Variant:
	return str_to_var(resource_as_string(path))


## Whether the tree has any node besides the autoloads and the runner's own.
static func _has_own_nodes() -> bool:
	var is_own := func(child: Node) -> bool:
		if child == _stand_in:
			return child.get_child_count() > 0
		return child != Run.worker and not ProjectSettings.has_setting("autoload/" + child.name)
	return Run.tree().root.get_children().any(is_own)


static func _take_out_of_tree(held: Array) -> void:
	var root: Node = held[0] if is_instance_valid(held[0]) else null
	if root and root.get_parent() == Run.tree().root:
		root.get_parent().remove_child(root)


static func _empty_folder(path: String) -> void:
	var folder := DirAccess.open(path)
	folder.include_hidden = true
	for name in folder.get_directories():
		if not folder.is_link(name):
			_empty_folder(path.path_join(name))
	for name in folder.get_directories() + folder.get_files():
		folder.remove(name)
