extends RefCounted
## What suites that were migrated from either framework need.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")

static var _node: Node
static var _node_suite := ""


## Stands in for the suite where that was a node. It is in the tree, and keeps its children until the suite ends.
static func node() -> Node:
	if is_instance_valid(_node) and _node_suite != Run.suite:
		_node.free()
	if not is_instance_valid(_node):
		_node_suite = Run.suite
		_node = Run.keep(_new_node)
	return _node


## Stands where `migrate` found no equivalent. The test fails, even if it expects failures here.
static func unconverted(what: String, ..._arguments: Array) -> Variant:
	var outer: Variant = Run.intercepted
	Run.intercepted = null
	Run.fail("%s was not migrated; the comment at the top of this file says what to do" % what)
	Run.intercepted = outer
	return null


## Loaded on first use, because most suites have no doubles.
static func full_doubles() -> Variant:
	return Run.module(&"../compat/full_doubles")


static func has_failed() -> bool:
	return not Run.failures.is_empty()


## The errors that no assertion has claimed. `kind` is `push_error`, `push_warning`, `script` or `engine`.
static func open_errors(kinds: Array, since := 0) -> Array:
	var claimed: Array = Run.state.get("claimed", [])
	var is_open := func(error: Dictionary) -> bool: return error["index"] >= since and error["index"] not in claimed
	return errors(kinds).filter(is_open)


static func errors(kinds: Array) -> Array:
	var is_wanted := func(error: Dictionary) -> bool: return error.has("index") and _kind(error) in kinds
	return Run.module(&"errors").all().filter(is_wanted)


## Claims the first of `candidates` that `accepts`, and fails if there is none.
static func claim_one(candidates: Array, accepts: Callable, wanted: Variant, msg: String) -> bool:
	var found := candidates.filter(accepts).slice(0, 1)
	Run.module(&"errors").claim(found)
	var messages := candidates.map(func(error: Dictionary) -> String: return error["message"])
	return Run.check(not found.is_empty(), msg, "expected the error or warning %s, got %s", [wanted, messages])


static func _kind(error: Dictionary) -> String:
	if error["file"].ends_with("variant_utility.cpp"):
		return "push_warning" if error["warning"] else "push_error"
	return "script" if error["script"] else "engine"


static func _new_node() -> Node:
	var made := Node.new()
	Run.tree().root.add_child(made, true)
	return made
