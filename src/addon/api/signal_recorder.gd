extends RefCounted
## The emissions of one signal, from `watch_signal` until the test ends.

@warning_ignore_start("unsafe_method_access")

const _GDT_RUN := preload("../runtime/run.gd")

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
# Not preloaded, because every suite compiles this script and few need that one.
var _nested: Variant = _GDT_RUN.module(&"nested")


func reset() -> void:
	emissions.clear()
	_nested.release(_copied_parts)
	first_order = -1


func _record(...args: Array) -> void:
	if emissions.is_empty():
		first_order = _emissions_so_far
	_emissions_so_far += 1
	emissions.append(_nested.copy(args, _copied_parts))
