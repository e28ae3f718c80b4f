extends Node
## Ends a wait in the frame where GUT would, because tests count on what has happened by then.
##
## Time is that of physics steps, and a wait for `n` frames ends as frame `n + 1` begins.
## A wait that nobody awaited goes on, and cuts the next one short.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

signal ended(in_time: bool)

const Run := preload("../../runtime/run.gd")

var timed_out := false
## No limit if zero.
var _seconds := 0.0
var _elapsed := 0.0
## How many more times each signal of the tree has to come.
var _frames: Dictionary[StringName, int] = {}
var _condition: Callable
var _interval := 0.0
var _since_asked := 0.0
var _awaited: Signal
var _group := []
## The test that left a wait behind.
var _culprit := ""


func _init() -> void:
	process_mode = PROCESS_MODE_ALWAYS
	for tick: StringName in [&"process_frame", &"physics_frame"]:
		Run.tree().connect(tick, _count.bind(tick))


## `group` stands for the running suite and inner class.
func serve(group: Array) -> void:
	if group != _group:
		_group = group
		_reset()


func for_seconds(seconds: float) -> Signal:
	_seconds = seconds
	return _begin()


## `tick` names a signal of the tree.
func for_frames(tick: StringName, count: int) -> Signal:
	if count <= 0:
		Run.check(false, "", "the number of frames must be at least 1, got %s", [count])
	_frames[tick] = count + 1
	return _begin()


func for_signal(awaited: Signal, seconds: float) -> Signal:
	for_seconds(seconds)
	_awaited = awaited
	awaited.connect(_on_emission, CONNECT_ONE_SHOT)
	return ended


func for_condition(condition: Callable, seconds: float, interval: float) -> Signal:
	for_seconds(seconds)
	_condition = condition
	_interval = interval
	_since_asked = 0.0
	return ended


func _begin() -> Signal:
	# How much such a wait cuts off depends on how long GUT pauses between tests.
	if _culprit:
		Run.fail("a wait in %s has no await, and would end this one early" % _culprit)
		_culprit = ""
	timed_out = false
	Run.on_end(_abandon)
	return ended


func _physics_process(delta: float) -> void:
	_elapsed += delta if _seconds != 0.0 else 0.0
	_since_asked += delta
	if _seconds != 0.0 and _elapsed >= _seconds:
		_end(true)
	elif not _condition.is_null() and _since_asked >= _interval:
		_since_asked = 0.0
		if _condition.call():
			_end(false)


func _count(tick: StringName) -> void:
	if _frames.has(tick):
		_frames[tick] -= 1
		if _frames[tick] <= 0:
			_end(_awaited.is_null())


func _on_emission(..._arguments: Array) -> void:
	_frames[&"process_frame"] = 2


func _end(ran_out: bool) -> void:
	timed_out = ran_out
	_reset()
	ended.emit(not ran_out)


func _reset() -> void:
	if _awaited.get_object() and _awaited.is_connected(_on_emission):
		_awaited.disconnect(_on_emission)
	_awaited = Signal()
	_culprit = ""
	_condition = Callable()
	_frames.clear()
	_seconds = 0.0
	_elapsed = 0.0
	_since_asked = 0.0


## A function that still waits must not go on in a later test.
func _abandon() -> void:
	if _seconds != 0.0 or _frames or _awaited.get_object() or not _condition.is_null():
		_culprit = Run.test
	for connection: Dictionary in ended.get_connections():
		ended.disconnect(connection["callable"])
