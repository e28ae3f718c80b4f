extends RefCounted
## What GUT's `stub` gives. Each method returns the stub.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")

## A double, or a class that stands for all of its doubles.
var target: Variant
var method: String
## Null for every call.
var arguments: Variant
var defaults: Array = []
var calls_real := false
var _value: Variant
var _function: Callable
var _has_action := false


func _init(stubbed: Variant, name: String, only_for: Variant) -> void:
	target = stubbed
	method = name
	arguments = only_for


static func names_a_class(value: Variant) -> bool:
	return is_instance_valid(value) and (value is Script or Run.class_of(value) == "GDScriptNativeClass")


func to_return(value: Variant) -> Variant:
	_value = value
	return _act(false)


func to_do_nothing() -> Variant:
	return to_return(null)


func to_call(function: Callable) -> Variant:
	_function = function
	return _act(calls_real)


func to_call_super() -> Variant:
	return _act(true)


func to_use_singleton() -> Variant:
	return to_call_super()


func when_passed(...wanted: Array) -> Variant:
	arguments = wanted
	return self


func param_defaults(values: Array) -> Variant:
	defaults = values
	return self


func param_count(_count: int) -> Variant:
	return self


## A stub that says nothing at all makes the method return null.
func answers_calls() -> bool:
	return _has_action or defaults.is_empty()


func answer(given: Array) -> Variant:
	return _value if _function.is_null() else await _function.bindv(given).call()


## How close the target is to `double`, or -1 if the stub is not for it.
func closeness_to(double: Object) -> int:
	if not names_a_class(target):
		return 1 << 30 if is_same(target, double) else -1
	var depth := 0
	var script: Script = target if target is Script else null
	while script:
		depth += 1
		script = script.get_base_script()
	return depth if is_instance_of(double, target) else -1


func _act(is_real: bool) -> Variant:
	_has_action = true
	calls_real = is_real
	return self
