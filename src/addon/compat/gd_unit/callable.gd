extends RefCounted
## An object with the methods of a `Callable`, which unlike that can be spied on. Binding changes it in place.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")
@warning_ignore_start("native_method_override")

var _callable: Callable


func _init(callable: Callable) -> void:
	_callable = callable


func call(...arguments: Array) -> Variant:
	return _callable.callv(arguments)


func bind(...arguments: Array) -> Callable:
	_callable = _callable.bindv(arguments)
	return _callable


func bindv(arguments: Array) -> Callable:
	_callable = _callable.bindv(arguments)
	return _callable


func unbind(count: int) -> Callable:
	_callable = _callable.unbind(count)
	return _callable


func rpc(...arguments: Array) -> void:
	_callable.rpc.callv(arguments)


func rpc_id(...arguments: Array) -> void:
	_callable.rpc_id.callv(arguments)


func get_bound_arguments() -> Array:
	return _callable.get_bound_arguments()


func get_bound_arguments_count() -> int:
	return _callable.get_bound_arguments_count()


func get_method() -> StringName:
	return _callable.get_method()


func get_object() -> Object:
	return _callable.get_object()


func get_object_id() -> int:
	return _callable.get_object_id()


func hash() -> int:
	return _callable.hash()


func is_custom() -> bool:
	return _callable.is_custom()


func is_null() -> bool:
	return _callable.is_null()


func is_standard() -> bool:
	return _callable.is_standard()


func is_valid() -> bool:
	return _callable.is_valid()
