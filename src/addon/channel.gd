@tool
extends RefCounted
## The worker's end of the private files that it shares with the tool.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

const SHORTEST_NAP_USEC: int = 50
const LONGEST_NAP_USEC: int = 2000
const NEWLINE: int = 10

var setup: Dictionary

var _events: FileAccess
var _commands: FileAccess
var _commands_read: int = 0
var _unread: PackedByteArray = []
var _rings: int = 0
var _lock: Mutex = Mutex.new()
var _directory: String


func _init() -> void:
	open()
	setup = JSON.parse_string(FileAccess.get_file_as_string(_directory.path_join("setup.json")))


## A clone has a directory of its own, and reads its commands from the start.
func open() -> void:
	var directory: String = OS.get_environment("GDEXTEST_CHANNEL")
	if directory != _directory:
		_directory = directory
		_commands_read = 0
		_unread.clear()
	_commands = _open_shared("commands", FileAccess.READ)
	var events: FileAccess = _open_shared("events", FileAccess.READ_WRITE)
	events.seek_end()
	_swap_events(events)


func close() -> void:
	_commands = null
	_swap_events(null)


## Any thread may call this.
func send(line: String) -> void:
	_lock.lock()
	if _events != null:
		_events.store_line(line)
		_events.flush()
	_lock.unlock()


## Sends an event that the tool is waiting for.
func ring(event: Dictionary) -> void:
	_rings += 1
	event["bell"] = _rings
	send(JSON.stringify(event))
	if setup["bell"] != "":
		printraw(setup["bell"], _rings, "\n")


## Blocks, so that no frame passes while the tool thinks.
func receive() -> Dictionary:
	var nap: int = SHORTEST_NAP_USEC
	var end: int = _unread.find(NEWLINE)
	while end < 0:
		var length: int = _commands.get_length()
		if length > _commands_read:
			_commands.seek(_commands_read)
			_unread.append_array(_commands.get_buffer(length - _commands_read))
			_commands_read = length
			end = _unread.find(NEWLINE)
		else:
			OS.delay_usec(nap)
			nap = mini(nap + (nap >> 2), LONGEST_NAP_USEC)
	var line: String = _unread.slice(0, end).get_string_from_utf8()
	_unread = _unread.slice(end + 1)
	return JSON.parse_string(line)


# With safe saving on, as in the editor, Windows refuses a file that the tool has open.
func _open_shared(file: String, mode: FileAccess.ModeFlags) -> FileAccess:
	var opened: FileAccess = FileAccess.open(_directory.path_join(file), mode)
	if opened == null:
		OS.set_use_file_access_save_and_swap(false)
		opened = FileAccess.open(_directory.path_join(file), mode)
		OS.set_use_file_access_save_and_swap(true)
	return opened


func _swap_events(events: FileAccess) -> void:
	_lock.lock()
	_events = events
	_lock.unlock()
