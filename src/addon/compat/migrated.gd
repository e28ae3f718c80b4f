extends RefCounted
## What suites that were migrated from either framework need.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const Api := preload("../gdt.gd")

static var _stand_in: Node
static var _stand_in_suite := ""


## Stands where `migrate` found no equivalent. The test fails, even if it expects failures here.
static func unconverted(what: String, ..._arguments: Array) -> Variant:
	var outer: Variant = Run.intercepted
	Run.intercepted = null
	Run.fail("%s was not migrated; the comment at the top of this file says what to do" % what)
	Run.intercepted = outer
	return null


## For the overrides by which a copy gives helpers and Callables the old framework's version of an assertion.
static func forward(assertion: Callable, arguments: Array) -> Variant:
	return Run.call_now(assertion, arguments)


static func has_failed() -> bool:
	return not Run.failures.is_empty()


## Takes the place of the suite where that was a node. It is in the tree, and keeps its children until the suite ends.
static func _suite_node() -> Node:
	if is_instance_valid(_stand_in) and _stand_in_suite != Run.suite:
		_stand_in.free()
	if not is_instance_valid(_stand_in):
		_stand_in_suite = Run.suite
		_stand_in = Node.new()
		Run.worker.keep_node(_stand_in)
		Run.tree().root.add_child(_stand_in, true)
	return _stand_in


## A script of this folder, compiled on first use, because most suites need few of them.
static func _part(name: String) -> Variant:
	return Run.module("../compat/" + name)


## The emissions of a signal until the test ends. Unlike ours, the old frameworks keep no copies of the arguments.
static func _watch(object: Object, name: StringName) -> Array:
	var emissions: Array = Api.watch_signal(object, name).emissions
	var keep_originals := func(...arguments: Array) -> void: emissions[-1] = arguments
	object.connect(name, keep_originals)
	Run.on_end(_disconnect.bind(Signal(object, name), keep_originals))
	return emissions


static func _disconnect(watched: Signal, listener: Callable) -> void:
	if watched.get_object() and watched.is_connected(listener):
		watched.disconnect(listener)
