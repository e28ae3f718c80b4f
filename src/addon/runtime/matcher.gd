extends RefCounted
## Stands for any value that its predicate accepts, in the arguments of a stub, a call or a signal.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const GdtMatcher := preload("matcher.gd")
const Compare := preload("compare.gd")

var _label: String
var _accepts: Callable


func _init(label: String, accepts: Callable) -> void:
	_label = label
	_accepts = accepts


static func anything() -> RefCounted:
	return new("any()", func(_value: Variant) -> bool: return true)


static func satisfying(predicate: Callable) -> RefCounted:
	var stack := get_stack()
	return new("satisfying(...)", func(value: Variant) -> Variant: return Run.call_now(predicate, [value], stack))


static func of_type(type: int) -> RefCounted:
	var accepts := func(value: Variant) -> bool:
		return Compare.is_text(value) if type == TYPE_STRING else typeof(value) == type
	return new("any %s" % type_string(type), accepts)


static func matching(pattern: Variant) -> RefCounted:
	var regex: RegEx = pattern if pattern is RegEx else RegEx.create_from_string(pattern)
	var accepts := func(value: Variant) -> bool: return Compare.is_text(value) and regex.search(value) != null
	return new("matching(/%s/)" % regex.get_pattern(), accepts)


static func is_matcher(value: Variant) -> bool:
	return is_instance_valid(value) and value is GdtMatcher


static func is_anything(value: Variant) -> bool:
	return is_matcher(value) and value._label == "any()"


## Where the last of `calls` differs from `wanted`, if they are too large for a message to show. It is escaped for
## use in the message's template.
static func hidden_differences(wanted: Array, calls: Array) -> String:
	if calls.is_empty() or calls.back() == null:
		return ""
	var is_accepted := func(given: Variant, pattern: Variant) -> bool: return all_match([pattern], [given])
	return Run.module(&"describe").hidden_differences(calls.back(), wanted, is_accepted).replace("%", "%%")


static func all_match(wanted: Array, given: Array) -> bool:
	if wanted.size() != given.size():
		return false
	for index in wanted.size():
		var pattern: Variant = wanted[index]
		if not (pattern.matches(given[index]) if is_matcher(pattern) else Compare.equal(pattern, given[index])):
			return false
	return true


func matches(value: Variant) -> bool:
	return true if _accepts.call(value) else false


func _to_string() -> String:
	return _label
