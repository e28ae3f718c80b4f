extends RefCounted
## Fails a test that ends while a coroutine still has checks to make. The tool adds the calls to such coroutines.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")

## By the id of a ticket, the line at which its coroutine waits. It stays if the engine drops the coroutine there.
static var _waiting_at: Dictionary[int, int] = {}


## Returns a ticket, which the coroutine keeps in a local variable and so frees when it ends. Null if it need not end.
static func begin(function: String, repeats: bool) -> RefCounted:
	# A loop that a hook starts watches over the tests, and is not meant to end.
	if not Run.suite or Run.is_void or repeats and not Run.is_in_body:
		return null
	var ticket := RefCounted.new()
	var stack := get_stack()
	var callers := stack.slice(2) if stack.size() > 2 else stack
	Run.on_end(_judge.bind(ticket.get_instance_id(), function, callers))
	return ticket


static func wait_at(ticket: RefCounted, line: int) -> void:
	if ticket:
		_waiting_at[ticket.get_instance_id()] = line


static func go_on(ticket: RefCounted) -> void:
	if ticket:
		_waiting_at.erase(ticket.get_instance_id())


## Fails the run. A script that the tool could not parse calls this as it loads.
static func refuse(message: String) -> bool:
	if Run.test:
		return Run.fail(message)
	push_error(message)
	return false


static func _judge(ticket_id: int, function: String, callers: Array) -> void:
	var line: int = _waiting_at.get(ticket_id, 0)
	_waiting_at.erase(ticket_id)
	# A script error also ends a function in the middle of a statement.
	var was_dropped: bool = line > 0 and not Run.worker.errors().any(_is_script_error)
	if is_instance_id_valid(ticket_id) or was_dropped:
		var where := " at line %d" % line if line > 0 else ""
		Run.fail("missing await: %s was still waiting%s, so its checks never ran" % [function, where], {}, callers)


static func _is_script_error(error: Dictionary) -> bool:
	return error["script"]
