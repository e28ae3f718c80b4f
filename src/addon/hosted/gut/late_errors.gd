extends RefCounted
## Gives GUT the errors that come between two tests, from deferred calls and queued frees.
##
## Under GUT no time passes there. Those calls run when a later test first waits, and their errors fail that test.
## If no test of the suite waits any more, they fail the suite.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

var _gut: Node
## Null before GUT 9.5.
var _tracker: Object
## The id under which the tracker files the errors outside the bodies of tests.
var _no_test: Variant
var _step_began_msec := 0
## How many such errors it had when the last step ended. -1 before the first.
var _known_count := -1
## Whether GUT would have let a frame pass then.
var _would_repaint := true
## The errors that the next test to wait gets.
var _waiting: Array = []
## The errors since a test last waited.
var _unclaimed: Array = []


func _init(gut: Node) -> void:
	_gut = gut
	_tracker = gut.get("error_tracker")
	if _tracker:
		_no_test = _tracker._current_test_id


func begin_step() -> void:
	_step_began_msec = Time.get_ticks_msec()
	var arrived := _outside_tests().slice(_known_count) if _known_count >= 0 else []
	_unclaimed.append_array(arrived)
	if _would_repaint:
		_waiting.clear()
	else:
		_waiting.append_array(arrived)


func end_step() -> void:
	_would_repaint = _gut.paint_after > 0 and Time.get_ticks_msec() - _step_began_msec > _gut.paint_after * 1000
	_known_count = _outside_tests().size()


## Call when a step first waits. GUT minds the errors only if that is in the body of a test.
func hand_over() -> void:
	if _waiting and _tracker._current_test_id != _no_test:
		for error: RefCounted in _waiting:
			_tracker.errors.add(_tracker._current_test_id, error)
	_waiting.clear()
	_unclaimed.clear()


## Call after the last step. The errors that no test was left to get, and that would fail one by GUT's settings.
func leftovers() -> Array:
	begin_step()
	return _unclaimed.filter(func(error: RefCounted) -> bool: return _tracker._is_error_failable(error))


func _outside_tests() -> Array:
	return _tracker.errors.items.get(_no_test, []) if _tracker else []
