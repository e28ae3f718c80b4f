extends RefCounted
## One wait in progress. Callers get a signal and not a coroutine, so a missing `await` shows: nothing listens.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

signal ended(result: Variant)

const Run := preload("run.gd")
const Clock := preload("clock.gd")
const NO_LIMIT := -1
## Game time is a sum, whose rounding would otherwise decide whether half a second takes 30 frames or 31.
const ROUNDING_SECONDS := 1e-7

var physics := false
var _stack := get_stack()
var _is_void := Run.is_void
var _condition: Callable
var _verdict: Callable
var _timeout_ms := NO_LIMIT
var _started_ms := Time.get_ticks_msec()
var _started_time := Clock.unscaled_time


## Ends when `condition` holds or the time is up. `verdict` then gets whether it held, and returns a failure or "".
static func until(condition: Callable, timeout_ms: int, verdict := Callable()) -> Signal:
	var wait: Variant = _begin(condition)
	wait._timeout_ms = maxi(timeout_ms, 0)
	wait._verdict = verdict
	if wait._holds():
		wait._condition = func() -> bool: return true
		wait._end.call_deferred(true)
	return wait.ended


static func predicate(pred: Callable, wanted: bool, timeout_ms: int) -> Signal:
	var failure := "timed out after %d ms: the condition %s" % [timeout_ms, "never held" if wanted else "still holds"]
	var condition := asking(pred, func(answer: Variant) -> bool: return (true if answer else false) == wanted)
	return until(condition, timeout_ms, func(held: bool) -> String: return "" if held else failure)


## The condition that `accepts` the answer of a user's `pred`. If that cannot be called, it fails and ends the wait.
static func asking(pred: Callable, accepts: Callable) -> Callable:
	var stack := get_stack()
	return func() -> bool:
		var returned := Run.attempt(pred, [])
		return accepts.call(Run.result_of(returned, pred, [], stack)) or returned.is_empty()


static func physics_frames(count: int) -> Signal:
	var last := Clock.physics_steps + count
	var wait: Variant = _begin(func() -> bool: return Clock.physics_steps >= last)
	wait.physics = true
	if count <= 0:
		wait._end.call_deferred(true)
	return wait.ended


static func process_frames(count: int) -> Signal:
	var last := Clock.process_steps + count
	var wait: Variant = _begin(func() -> bool: return Clock.process_steps >= last)
	if count <= 0:
		wait._end.call_deferred(true)
	return wait.ended


## A process frame, then `action`, then another frame.
static func between_frames(action: Callable) -> Signal:
	var first := Clock.process_steps + 1
	var pending := [action]
	var condition := func() -> bool:
		if pending and Clock.process_steps >= first:
			pending.pop_back().call()
		return Clock.process_steps > first
	return _begin(condition).ended


static func seconds(duration: float) -> Signal:
	var end := Clock.game_time + duration - ROUNDING_SECONDS
	return _begin(func() -> bool: return Clock.game_time >= end).ended


## Runs `checks` to its end, and gives the failures that it recorded.
static func intercept(checks: Callable) -> Signal:
	var wait: Variant = _begin(func() -> bool: return false)
	wait._intercept(checks)
	return wait.ended


## Gives the result of `work`, which may await.
static func task(work: Callable) -> Signal:
	var wait: Variant = _begin(func() -> bool: return false)
	wait._work(work)
	return wait.ended


## Fails at once, and still gives the caller something to await.
static func refuse(message: String) -> Signal:
	Run.fail(message)
	return process_frames(0)


static func _begin(condition: Callable) -> Variant:
	Clock.ensure_running()
	var wait: Variant = Run.module(&"wait").new()
	wait._condition = condition
	Run.waits.append(wait)
	return wait


func end_if_due() -> void:
	if self in Run.waits:
		var held := _holds()
		if held or _is_out_of_time():
			_end(held)


func abandon(function: String) -> void:
	Run.waits.erase(self)
	Run.intercepted = null
	_fail("missing await: %s ended while this call was still waiting" % function)


## Whether a skip voids the failure depends on when the wait began.
func _fail(message: String) -> void:
	var is_void_now := Run.is_void
	Run.is_void = _is_void
	Run.fail(message, {}, _stack)
	Run.is_void = is_void_now


func _intercept(checks: Callable) -> void:
	var outer: Variant = Run.intercepted
	var caught := []
	Run.intercepted = caught
	await _call(checks)
	Run.intercepted = outer
	_end.call_deferred(caught)


func _work(work: Callable) -> void:
	_end.call_deferred(await work.call())


# A function that does not fit is a script error, which ends only this one.
func _call(function: Callable) -> void:
	await function.call()


func _holds() -> bool:
	return _condition.call()


# On a busy machine game time lags behind the wall clock, and the code under test is owed both.
func _is_out_of_time() -> bool:
	if _timeout_ms == NO_LIMIT or (Clock.unscaled_time - _started_time) * 1000.0 < _timeout_ms:
		return false
	return Run.options.get("clock") == "fixed" or Time.get_ticks_msec() - _started_ms >= _timeout_ms


func _end(result: Variant) -> void:
	if self not in Run.waits:
		return
	# The list held the only reference.
	var wait: RefCounted = self
	Run.waits.erase(wait)
	if not ended.has_connections():
		_fail("missing await: the test went on without waiting for this call")
	elif _verdict.is_valid():
		var failure: String = _verdict.call(result)
		if failure:
			_fail(failure)
		else:
			Run.assertions += 1
	ended.emit(result)
