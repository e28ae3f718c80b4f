@tool
extends EditorPlugin

const SCAN_TIMEOUT_MS: int = 20000


func _ready() -> void:
	var deadline: int = Time.get_ticks_msec() + SCAN_TIMEOUT_MS
	await get_tree().process_frame
	while EditorInterface.get_resource_filesystem().is_scanning() and Time.get_ticks_msec() < deadline:
		await get_tree().process_frame
	if EditorInterface.get_resource_filesystem().is_scanning() or not ClassDB.class_exists("GdextestPlugin"):
		printerr("gdextest: the first scan did not finish, or the test library did not load")
		get_tree().quit(2)
	else:
		add_child(ClassDB.instantiate("GdextestPlugin"))
