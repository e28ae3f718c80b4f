extends RefCounted
## The emissions of one signal, from `watch_signal` until the test ends.

const _GDT_NESTED := preload("../runtime/nested.gd")

static var _emissions_so_far: int = 0

## The arguments of each emission, with arrays and dictionaries as they were then.
var emissions: Array = []
var count: int:
	get:
		return emissions.size()
var last_args: Array:
	get:
		return emissions.back() if emissions else []
## The place of the first emission among those of all watched signals, or -1.
var first_order: int = -1
var _copied_parts: Array = []


func reset() -> void:
	emissions.clear()
	_GDT_NESTED.release(_copied_parts)
	first_order = -1


func _record(...args: Array) -> void:
	if emissions.is_empty():
		first_order = _emissions_so_far
	_emissions_so_far += 1
	emissions.append(_GDT_NESTED.copy(args, _copied_parts))
