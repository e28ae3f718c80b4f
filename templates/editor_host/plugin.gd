@tool
extends EditorPlugin
## Carries the worker in an editor that runs GDScript suites.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument")

const SETUP_ERROR: int = 2

var _worker: Node


func _init() -> void:
	# Made before the project's plugins, so that their errors are captured.
	var path: String = OS.get_environment("GDEXTEST_CHANNEL").path_join("setup.json")
	var setup: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	_worker = load(setup["worker"]).new()


func _ready() -> void:
	var deadline: int = Time.get_ticks_msec() + ProjectSettings.get_setting("gdextest/scan_timeout_ms")
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning():
		if Time.get_ticks_msec() > deadline:
			printerr("gdextest: the editor's scan timed out; raise scan_timeout_ms under [gdextest.fixture]")
			get_tree().quit(SETUP_ERROR)
			return
		await get_tree().process_frame
	add_child(_worker)
