@tool
extends Node
## One call of gdextest at a time, followed from frame to frame so that the editor never waits for it.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## An object of the JSON reporter.
signal event_received(event: Dictionary)
signal line_printed(line: String)
## The exit code, or -1 if the program did not start.
signal ended(code: int)

const Binary := preload("binary.gd")
## Keeps the editor responsive when thousands of results arrive at once.
const FRAME_BUDGET_MSEC := 8

var _process_info: Dictionary = {}
var _partial_lines: Dictionary[String, PackedByteArray] = {}
## A folder for the events of the run, private to this editor.
var _events: DirAccess
var _events_read := 0


func _ready() -> void:
	set_process(is_running())


func _exit_tree() -> void:
	kill()


func _process(_delta: float) -> void:
	# Asked first: what a program wrote before it ended is then certain to be read below.
	var has_ended := not OS.is_process_running(_process_info["pid"])
	var deadline := Time.get_ticks_msec() + FRAME_BUDGET_MSEC
	var is_drained := [_read_pipe("stderr", deadline), _read_pipe("stdio", deadline), _read_event_files(deadline)]
	if has_ended and false not in is_drained:
		_end(OS.get_process_exit_code(_process_info["pid"]))


func is_running() -> bool:
	return not _process_info.is_empty()


## Returns the command line, for display.
func start(arguments: PackedStringArray) -> String:
	var project := ProjectSettings.globalize_path("res://").trim_suffix("/")
	Binary.add_cargo_to_path()
	var program := Binary.find(project)
	_events = DirAccess.create_temp("gdextest-panel-%d" % OS.get_process_id())
	_events_read = 0
	var all := arguments + PackedStringArray(["--project-path", project, "--godot-exe", OS.get_executable_path()])
	all.append_array(["--no-auto-import", "--reporter", "json"])
	# Each round would empty the folder, so their events come on stdout.
	if "--watch" not in arguments and "--on-request" not in arguments:
		all.append_array(["--output-dir", _events.get_current_dir()])
	if FileAccess.file_exists(program):
		_process_info = OS.execute_with_pipe(program, all, false)
	if is_running():
		set_process(true)
	else:
		line_printed.emit.call_deferred("Cannot start " + program if program else Binary.NOT_FOUND)
		ended.emit.call_deferred(-1)
	var quote := func(word: String) -> String: return '"%s"' % word if " " in word else word
	return " ".join(([program] + Array(all)).map(quote))


## Has a tool that was started with `--on-request` run `targets`.
func request(targets: PackedStringArray) -> void:
	if is_running():
		_process_info["stdio"].store_line(JSON.stringify(targets))
		_process_info["stdio"].flush()


## The tool gets the chance to stop its engines and to remove its files.
func kill() -> void:
	if not is_running() or not OS.is_process_running(_process_info["pid"]):
		return
	var pid := str(_process_info["pid"])
	if OS.get_name() == "Windows":
		OS.execute("taskkill", ["/T", "/F", "/PID", pid])
	else:
		# To its process group if it leads one, which stops a compiler too.
		OS.execute("sh", ["-c", "kill -s INT -- -%s || kill -s INT %s" % [pid, pid]])


## True once nothing more is waiting.
func _read_pipe(stream: String, deadline: int) -> bool:
	var pipe: FileAccess = _process_info[stream]
	while Time.get_ticks_msec() < deadline:
		var chunk := pipe.get_buffer(4096)
		if chunk.is_empty():
			return true
		var bytes: PackedByteArray = _partial_lines.get(stream, PackedByteArray()) + chunk
		var end := bytes.rfind(ord("\n")) + 1
		_partial_lines[stream] = bytes.slice(end)
		for line in bytes.slice(0, end).get_string_from_utf8().split("\n", false):
			_take_line(line.trim_suffix("\r"), stream == "stdio")
	return false


func _take_line(line: String, may_be_event: bool) -> void:
	var parser := JSON.new()
	if may_be_event and parser.parse(line) == OK and parser.data is Dictionary:
		event_received.emit(parser.data)
	else:
		line_printed.emit(line)


## True once no more are waiting.
func _read_event_files(deadline: int) -> bool:
	while Time.get_ticks_msec() < deadline:
		var path := _events.get_current_dir().path_join("%08d.json" % (_events_read + 1))
		if not FileAccess.file_exists(path):
			return true
		var file := FileAccess.open(path, FileAccess.READ)
		# Windows refuses for a moment while the file is being renamed, or checked for viruses.
		if file == null:
			return false
		_events_read += 1
		event_received.emit(JSON.parse_string(file.get_as_text()))
	return false


func _end(code: int) -> void:
	_process_info = {}
	_partial_lines.clear()
	_events = null
	set_process(false)
	ended.emit(code)
