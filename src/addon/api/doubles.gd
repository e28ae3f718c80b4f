extends "waits.gd"
## Doubles: subclasses that record their calls and return what you stub.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")


## `klass` is a script, a scene or an engine class. Unstubbed methods return the zero value of their type.
static func mock(klass: Variant, auto_free := true, init_args := []) -> Object:
	return _GDT_RUN.module(&"double_maker").make(klass, false, auto_free, init_args)


## Unstubbed methods run the real code.
static func partial_mock(klass: Variant, auto_free := true, init_args := []) -> Object:
	return _GDT_RUN.module(&"double_maker").make(klass, true, auto_free, init_args)


## A new partial mock with the script variables of `real`, which itself is not observed.
static func spy(real: Object, auto_free := true) -> Object:
	return _GDT_RUN.module(&"double_maker").spy(real, auto_free)


## A mock answers for the GDScript autoload `name` until the test ends.
static func mock_singleton(name: String) -> Node:
	return _GDT_RUN.module(&"double_maker").replace_autoload(name)


static func stub(d: Object, method: String, value: Variant = null) -> void:
	_GDT_RUN.module(&"doubles").stub_value(d, method, null, value)


## `args` may hold matchers, such as [method Gdt.any].
static func stub_with_args(d: Object, method: String, args: Array, value: Variant = null) -> void:
	_GDT_RUN.module(&"doubles").stub_value(d, method, args, value)


## `fn` gets the arguments and gives the result: for every call, or for those that match the array `args`.
static func stub_to_call(d: Object, method: String, fn: Callable, args: Variant = null) -> void:
	_GDT_RUN.module(&"doubles").stub_call(d, method, args, fn)


static func stub_to_call_super(d: Object, method: String, args: Variant = null) -> void:
	_GDT_RUN.module(&"doubles").stub_real(d, method, args)


static func stub_to_do_nothing(d: Object, method: String, args: Variant = null) -> void:
	stub_to_call(d, method, func(..._given: Array) -> void: pass, args)


## Forgets the stubs and the recorded calls.
static func reset_double(d: Object) -> void:
	_GDT_RUN.module(&"doubles").reset(d)


## The arguments of each call of `method`.
static func get_calls(d: Object, method: String) -> Array:
	return _GDT_RUN.module(&"doubles").calls_of(d, method)


## `[method, [args]]` for each call, in order.
static func get_call_log(d: Object) -> Array:
	return _GDT_RUN.module(&"doubles").call_log(d)


static func assert_called(d: Object, method: String, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_count(d, method, null, ">=", 1, msg)


static func assert_not_called(d: Object, method: String, msg := "") -> bool:
	return assert_call_count(d, method, 0, msg)


static func assert_call_count(d: Object, method: String, n: int, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_count(d, method, null, "==", n, msg)


static func assert_called_with(d: Object, method: String, args: Array, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_count(d, method, args, ">=", 1, msg)


static func assert_call_count_with(d: Object, method: String, args: Array, n: int, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_count(d, method, args, "==", n, msg)


## Other calls may come between those named.
static func assert_called_in_order(d: Object, methods: Array, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_order(d, methods, msg)


static func assert_no_calls(d: Object, msg := "") -> bool:
	return _GDT_RUN.module(&"doubles").check_untouched(d, msg)
