extends "../runtime/double_source.gd"
## Doubles more than ours do, as the old frameworks did: private methods, callbacks and inherited engine methods.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

## Without these, neither the engine nor the runner could handle the object.
const KEPT := ["free", "get_script", "set_script", "get_instance_id", "get_tree", "has_method", "notification"]

## Such as `_get` and `_notification`, which the engine calls to use any object at all.
static var _object_methods := ClassDB.class_get_method_list(&"Object", true).map(_name_of)


## Doubles the methods of `type` except those in `kept_real`.
func add_methods(type: Variant, with_statics: bool, with_inherited: bool, kept_real: Array) -> void:
	var accepts_own := func(method: Dictionary) -> bool:
		var name: String = method["name"]
		var is_vital := name in KEPT or (name.begins_with("_") and name in _object_methods) or name == "_static_init"
		return not is_vital and name not in kept_real and (with_statics or not is_static(method))
	var accepts_inherited := func(name: String, _declaring: StringName) -> bool:
		return name not in KEPT and name not in kept_real
	if not is_native:
		add_script_methods(type, accepts_own)
	if is_native or with_inherited:
		add_engine_methods(type if is_native else type.get_instance_base_type(), accepts_inherited)


## The old frameworks count the calls that reach the double. So do we, unless a script may make one that does not.
func blind_spot(method := "") -> String:
	var is_missed := func(name: String) -> bool: return methods[name]["misses_calls"]
	var missed := ([method] if method else methods.keys()).filter(is_missed)
	if missed.is_empty():
		return ""
	var search: Variant = Lookup.Run.module(&"typed_calls")
	var place: String = search.find(doubled, missed, search.GdtReach.POSSIBLE if method else search.GdtReach.DECLARED)
	if not (place or method) and is_native:
		# Every game calls the methods of `Node` on something, so only those of the class itself raise a doubt.
		var own := ClassDB.class_get_method_list(doubled, true).map(_name_of)
		place = search.find(doubled, own.filter(missed.has))
	return "a double misses typed calls such as the one in " + place if place else ""


## Whether the call being answered is the runner's own use of an engine method, which has to work and not to count.
func is_runners_call(method: String) -> bool:
	if not methods[method]["misses_calls"]:
		return false
	var stack := get_stack()
	var caller := stack.find_custom(func(frame: Dictionary) -> bool: return frame["function"] == method) + 1
	return caller > 0 and caller < stack.size() and stack[caller]["source"].begins_with(Lookup.Run.ADDON + "runtime/")


static func _name_of(method: Dictionary) -> String:
	return method["name"]
