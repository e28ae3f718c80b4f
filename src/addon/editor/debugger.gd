@tool
extends EditorDebuggerPlugin
## Has the editor's own debugger wait for the engines of a run.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtMenuItem := preload("menu_item.gd")
## How many ports the editor tries, from that of its settings upwards.
const PORTS_TRIED := 5

## Why `open` gave no arguments.
var problem := ""
var _keep_open: GdtMenuItem
var _was_open := false


func _setup_session(session_id: int) -> void:
	get_session(session_id).started.connect(_send_breakpoints.bind(session_id))


## Starts the debug server, and returns the arguments that send a run to it.
func open() -> PackedStringArray:
	var keep_open := GdtMenuItem.new(EditorInterface.get_base_control(), "Keep Debug Server Open")
	if EditorInterface.is_playing_scene():
		problem = "Stop the running game first"
		return []
	if not keep_open.exists():
		problem = "This editor has no Debug > Keep Debug Server Open"
		return []
	_keep_open = keep_open
	_was_open = keep_open.is_checked()
	# The editor does not tell its port, and another editor may have the usual one. Once closed, it takes the first
	# free.
	keep_open.set_checked(false)
	var address := _first_free_address()
	if address.is_empty():
		close()
		problem = "No port is free: see Network > Debug in the editor's settings"
		return []
	keep_open.set_checked(true)
	var arguments := PackedStringArray(["--debug=editor", "--remote-debug", address])
	for place in EditorInterface.get_script_editor().get_breakpoints():
		# The others are sent once the engine has started.
		if "," not in place and FileAccess.file_exists(place.rsplit(":", true, 1)[0]):
			arguments.append("--breakpoint=" + place)
	return arguments


## Leaves the debug server as it was before `open`.
func close() -> void:
	if _keep_open:
		_keep_open.set_checked(_was_open)
	_keep_open = null


static func _first_free_address() -> String:
	var settings := EditorInterface.get_editor_settings()
	var host: String = settings.get_setting("network/debug/remote_host")
	var first: int = settings.get_setting("network/debug/remote_port")
	for port in range(first, first + PORTS_TRIED):
		var server := TCPServer.new()
		if server.listen(port, host) == OK:
			server.stop()
			return "tcp://%s:%d" % [host, port]
	return ""


## For a run that starts in a terminal. The editor itself sends only those that were set since the game last stopped.
func _send_breakpoints(session_id: int) -> void:
	if EditorInterface.is_playing_scene():
		return
	for place in EditorInterface.get_script_editor().get_breakpoints():
		var parts := place.rsplit(":", true, 1)
		get_session(session_id).send_message("breakpoint", [parts[0], parts[1].to_int(), true])
