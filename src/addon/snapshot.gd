@tool
extends RefCounted
## The worker's handle on the library that clones the engine and records crashes.


## Loads the library. From then on a crash leaves its stack in the channel directory.
func load_library(_manifest: String) -> void:
	pass


## Pauses the engine and serves clones. True in each clone; false in the original, once it may carry on.
func serve() -> bool:
	return false


## Flushes and ends a clone, without the engine's teardown.
func end_clone() -> void:
	pass
