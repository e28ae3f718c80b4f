extends RefCounted
## The errors and warnings of a test, by the kinds that the old frameworks tell apart.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")
const GUT_HOOKS := ["before_all", "after_all", "before_each", "after_each"]
const KINDS := ["push_error", "push_warning", "script", "engine"]


## Until the next clean-up, an error fails no test if `allows` its kind. A script error always does, and so does an
## error in the addon's own code, which may mean that a test was not called.
static func allow(allows: Callable) -> void:
	var excuse := func(error: Dictionary) -> void:
		var is_ours: bool = error["stack"] and error["stack"][0]["file"].begins_with(Run.ADDON)
		if not (error["script"] or error["warning"] or is_ours) and allows.call(kind_of(error)):
			Run.worker.expect_error(error["index"])
	_listen(excuse)


## Until the next clean-up, no assertion sees the errors of a hook, and only those that `allow` cannot excuse fail.
## What a test has deferred is no hook, and still fails it.
static func leave_out_hooks() -> void:
	var leave_out := func(error: Dictionary) -> void:
		if not Run.is_in_body:
			Run.state.get_or_add("errors_of_hooks", []).append(error["index"])
	_listen(leave_out)
	var is_hook := func(frame: Dictionary) -> bool: return frame["function"] in GUT_HOOKS
	allow(func(_kind: String) -> bool: return not Run.is_in_body and get_stack().any(is_hook))


## The errors that no assertion has claimed.
static func unclaimed(kinds: Array, since := 0) -> Array:
	var claimed: Array = Run.state.get("claimed", [])
	var is_open := func(error: Dictionary) -> bool: return error["index"] >= since and error["index"] not in claimed
	return of_kinds(kinds).filter(is_open)


static func of_kinds(kinds: Array) -> Array:
	var left_out: Array = Run.state.get("errors_of_hooks", [])
	var is_wanted := func(error: Dictionary) -> bool:
		return error.has("index") and error["index"] not in left_out and kind_of(error) in kinds
	return Run.module(&"errors").all().filter(is_wanted)


## Claims the first of `candidates` that `accepts`, and fails if there is none.
static func claim_one(candidates: Array, accepts: Callable, wanted: Variant, msg: String) -> bool:
	var found := candidates.filter(accepts).slice(0, 1)
	Run.module(&"errors").claim(found)
	var messages := candidates.map(func(error: Dictionary) -> String: return error["message"])
	return Run.check(not found.is_empty(), msg, "expected the error or warning %s, got %s", [wanted, messages])


## One of `KINDS`.
static func kind_of(error: Dictionary) -> String:
	if error["file"].ends_with("variant_utility.cpp"):
		return "push_warning" if error["warning"] else "push_error"
	return "script" if error["script"] else "engine"


static func _listen(hear: Callable) -> void:
	if Run.worker:
		Run.worker.add_error_listener(hear)
		Run.on_end(Callable(Run.worker, &"remove_error_listener").bind(hear))
