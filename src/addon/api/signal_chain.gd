extends RefCounted
## The signals of one object. Each check must be awaited.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")

var _object: Object


func _init(object: Object) -> void:
	_object = object


func is_emitted(sig: StringName, timeout_ms := 1000) -> Signal:
	return Run.module(&"signals").expect_emission(_object, sig, timeout_ms, Callable())


func is_not_emitted(sig: StringName, timeout_ms := 200) -> Signal:
	return Run.module(&"signals").expect_count(_object, sig, 0, timeout_ms)
