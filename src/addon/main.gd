extends SceneTree
## The main loop of a runtime engine. It only carries the worker.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

## The scene tree has been freed.
signal emptied

const GdtMuting = preload("muting.gd")

var _worker: Node
var _held_autoloads: Array[Node] = []


func _init() -> void:
	GdtMuting.unmute()
	# Made before the autoloads, so that their errors are captured.
	var path: String = OS.get_environment("GDEXTEST_CHANNEL").path_join("setup.json")
	var setup: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	# Before the worker's scripts, because it makes opening files cheaper: see src/snapshot/paths.c.
	if setup["support_library"]:
		GDExtensionManager.load_extension(setup["support_library"])
	var script: GDScript = load(setup["worker"])
	if script != null and script.can_instantiate():
		_worker = script.new() as Node


func _initialize() -> void:
	if _worker == null or not _worker.has_method("report"):
		printerr("The harness must be a script that extends res://addons/gdextest/worker.gd.")
		quit(2)
		return
	if JSON.parse_string(_worker.options_json()).get("holds_autoloads", false):
		# Scripts need the autoloads in order to compile, but outside the tree they start nothing.
		_held_autoloads = root.get_children()
		for autoload: Node in _held_autoloads:
			root.remove_child(autoload)
	GdtMuting.unmute_after_each(root.get_children())
	root.add_child(_worker, false, Node.INTERNAL_MODE_BACK)


func _finalize() -> void:
	if _held_autoloads:
		# Their `_ready` never ran, so the errors of their destructors mean nothing.
		Engine.print_error_messages = false
		for autoload: Variant in _held_autoloads:
			if is_instance_valid(autoload):
				autoload.free()
		Engine.print_error_messages = true
	emptied.emit()
	if is_instance_valid(_worker):
		_worker.free()
