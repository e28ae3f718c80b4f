extends "value_assertions.gd"
## The assertions of GUT on properties, signals, orphans and errors.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Errors := preload("../logged_errors.gd")


static func assert_accessors(object: Object, property: String, default: Variant, set_to: Variant) -> void:
	var getter := ("is_" if object.has_method("is_" + property) else "get_") + property
	_check_accessors(object, getter, "set_" + property, default, set_to)


## The property has both a getter and a setter.
static func assert_property(object: Object, property: String, default: Variant, set_to: Variant) -> void:
	_check_accessors(object, "@%s_getter" % property, "@%s_setter" % property, default, set_to)


static func assert_property_with_backing_variable(
	object: Object, property: String, default: Variant, set_to: Variant, backing: Variant = null
) -> void:
	var name: String = backing if backing else "_" + property
	if Run.check(name in object, "", "expected %s to have the variable %s", [object, name]):
		Api.assert_eq(object.get(name), default)
		assert_property(object, property, default, set_to)
		Api.assert_eq(object.get(name), set_to)


## Only a plain `@export` counts, and so no enum.
static func assert_exports(object: Object, name: String, type: int) -> void:
	var is_plain_export := func(property: Dictionary) -> bool:
		return property["name"] == name and property["usage"] == PROPERTY_USAGE_SCRIPT_VARIABLE | PROPERTY_USAGE_DEFAULT
	if Api.assert_exports(object, name, type):
		Run.check(object.get_property_list().any(is_plain_export), "", "expected %s to be a plain export", [name])


## Since the last such check, or else since before `before_each`. Freeing an older orphan does not make up for one.
static func assert_no_new_orphans(text: Variant = "") -> void:
	var known: Array = Run.state.get("orphans", [])
	var added := Node.get_orphan_node_ids().filter(func(id: int) -> bool: return id not in known)
	Run.state["orphans"] = known + added
	Run.check(added.is_empty(), str(text), "expected no new orphan nodes, got %s", [added.map(instance_from_id)])


## Takes a signal and a callable or an object, or else a source, a target, a signal's name and perhaps a method's.
static func assert_connected(...arguments: Array) -> void:
	Run.check(_is_connected(arguments), "", "expected a connection: %s", [arguments])


static func assert_not_connected(...arguments: Array) -> void:
	Run.check(not _is_connected(arguments), "", "expected no connection: %s", [arguments])


static func watch_signals(object: Object) -> void:
	for description in object.get_signal_list():
		if not Run.module(&"signals").is_watched(object, description["name"]):
			_watch(object, description["name"])


static func clear_signal_watcher() -> void:
	Run.module(&"signals").forget_watchers()


## Like the next five, takes a signal, or an object and a signal's name.
static func assert_signal_emitted(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_emitted, _signal_apart(arguments))


static func assert_signal_not_emitted(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_not_emitted, _signal_apart(arguments))


static func assert_signal_emit_count(...arguments: Array) -> void:
	Run.call_now(Api.assert_signal_emit_count, _signal_apart(arguments))


static func assert_signal_emitted_with_parameters(...arguments: Array) -> void:
	var apart := _signal_apart(arguments)
	var emitted: Variant = Run.call_now(get_signal_parameters, apart.slice(0, 2) + apart.slice(3))
	assert_eq_deep(emitted, apart[2] if apart[2] is Array else "the parameters in an array")


static func get_signal_emit_count(...arguments: Array) -> int:
	return Run.call_now(Api.get_signal_emit_count, _signal_apart(arguments))


static func get_signal_parameters(...arguments: Array) -> Variant:
	var apart := _signal_apart(arguments)
	var emitted: Variant = Run.call_now(Api.get_signal_parameters, apart)
	if emitted == null and apart.size() > 2 and get_signal_emit_count(apart[0], apart[1]) > 0:
		Run.check(false, "", "%s has no emission with the index %s", [apart[1], apart[2]])
	return emitted


static func get_errors() -> Array:
	return Errors.of_kinds(Errors.KINDS).map(_part("gut/tracked_error").new)


## Like the next two, accounts for one error whose text contains `text` in any case.
static func assert_push_error(text: String, msg := "") -> void:
	_claim_text(["push_error"], text, msg)


static func assert_push_warning(text: String, msg := "") -> void:
	_claim_text(["push_warning"], text, msg)


static func assert_engine_error(text: String, msg := "") -> void:
	_claim_text(["engine", "script"], text, msg)


static func assert_push_error_count(count: int, msg := "") -> void:
	_claim_count(["push_error"], count, msg)


static func assert_push_warning_count(count: int, msg := "") -> void:
	_claim_count(["push_warning"], count, msg)


static func assert_engine_error_count(count: int, msg := "") -> void:
	_claim_count(["engine", "script"], count, msg)


static func _check_accessors(object: Object, getter: String, setter: String, default: Variant, value: Variant) -> void:
	if Api.assert_has_method(object, getter) and Api.assert_has_method(object, setter):
		Api.assert_eq(object.call(getter), default)
		object.call(setter, value)
		Api.assert_eq(object.call(getter), value)


static func _is_connected(arguments: Array) -> bool:
	var sig: Signal = arguments[0] if arguments[0] is Signal else Signal(arguments[0], arguments[2])
	var target: Variant = Callable(arguments[1], arguments[3]) if arguments.size() > 3 else arguments[1]
	if not sig.get_object().has_signal(sig.get_name()):
		return false
	var is_to_target := func(link: Dictionary) -> bool: return link["callable"].get_object() == target
	return sig.is_connected(target) if target is Callable else sig.get_connections().any(is_to_target)


static func _signal_apart(arguments: Array) -> Array:
	var first: Variant = arguments[0]
	return [first.get_object(), first.get_name()] + arguments.slice(1) if typeof(first) == TYPE_SIGNAL else arguments


static func _claim_text(kinds: Array, text: String, msg: String) -> void:
	var mentions := func(error: Dictionary) -> bool: return _part("gut/tracked_error").new(error).contains_text(text)
	Errors.claim_one(Errors.unclaimed(kinds), mentions, text, msg)


static func _claim_count(kinds: Array, count: int, msg: String) -> void:
	var found := Errors.of_kinds(kinds)
	Run.module(&"errors").claim(found.slice(0, count))
	Run.check(found.size() == count, msg, "expected %s of the kinds %s, got %s", [count, kinds, found.size()])
