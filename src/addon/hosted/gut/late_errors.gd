extends RefCounted
## Gives GUT the errors that come between two tests, from deferred calls and queued frees.
##
## Under GUT no time passes there. Those calls run when a later test first waits, and their errors fail that test.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

var _gut: Node
## Null before GUT 9.5.
var _tracker: Object
## The id under which the tracker files the errors outside the bodies of tests.
var _no_test: Variant
var _step_began_msec := 0
## How many such errors it had when the last step ended, or -1 if GUT would have let a frame pass then.
var _known_count := -1
var _waiting: Array = []


func _init(gut: Node) -> void:
	_gut = gut
	_tracker = gut.get("error_tracker")
	if _tracker:
		_no_test = _tracker._current_test_id


func begin_step() -> void:
	_step_began_msec = Time.get_ticks_msec()
	if _known_count < 0:
		_waiting.clear()
	else:
		_waiting.append_array(_outside_tests().slice(_known_count))


func end_step() -> void:
	var would_repaint: bool = (
		_gut.paint_after > 0 and Time.get_ticks_msec() - _step_began_msec > _gut.paint_after * 1000
	)
	_known_count = -1 if would_repaint else _outside_tests().size()


## Call when a step first waits. GUT minds the errors only if that is in the body of a test.
func hand_over() -> void:
	if _waiting and _tracker._current_test_id != _no_test:
		for error: RefCounted in _waiting:
			_tracker.errors.add(_tracker._current_test_id, error)
	_waiting.clear()


func _outside_tests() -> Array:
	return _tracker.errors.items.get(_no_test, []) if _tracker else []
