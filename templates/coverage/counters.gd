class_name GdextestCoverage
extends RefCounted
## The counters that instrumented scripts raise, from any thread.

static var _hits: Dictionary[int, int] = {}
static var _mutex: Mutex = Mutex.new()


static func hit(counter: int) -> void:
	_mutex.lock()
	_hits[counter] = _hits.get(counter, 0) + 1
	_mutex.unlock()


## For `elif`, which no statement can precede, and for a condition that holds.
static func reaches(counter: int) -> bool:
	hit(counter)
	return true


## For a condition that does not hold.
static func misses(counter: int) -> bool:
	hit(counter)
	return false


## The counts since the last call.
static func take() -> Dictionary[int, int]:
	_mutex.lock()
	var taken: Dictionary[int, int] = _hits
	_hits = {}
	_mutex.unlock()
	return taken
