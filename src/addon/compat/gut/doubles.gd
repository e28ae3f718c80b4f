extends "object_assertions.gd"
## The doubles of GUT. Unlike ours, they cover private methods, and answer null where they are not stubbed.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

enum Strategy { INCLUDE_NATIVE, SCRIPT_ONLY }

const CONFIG := "res://.gutconfig.json"

static var _config: Dictionary = _read_config()
## What `set_double_strategy` has chosen, by suite and inner class.
static var _strategies: Dictionary[Array, int] = {}


## A class or a scene whose instances are doubles.
static func double(type: Variant, strategy: Variant = null) -> Variant:
	return _part("gut/doubler").double(type, false, _includes_native(strategy))


static func partial_double(type: Variant, strategy: Variant = null) -> Variant:
	return _part("gut/doubler").double(type, true, _includes_native(strategy))


## A class whose instances can be used in place of an engine singleton such as `Time`.
static func double_singleton(singleton: Object) -> Variant:
	return _part("gut/doubler").double_singleton(singleton, false)


static func partial_double_singleton(singleton: Object) -> Variant:
	return _part("gut/doubler").double_singleton(singleton, true)


static func get_double_strategy() -> int:
	var configured := str(_config.get("double_strategy")).to_upper().replace(" ", "_")
	return _strategies.get(_group(), Strategy.get(configured, Strategy.SCRIPT_ONLY))


static func set_double_strategy(strategy: int) -> void:
	_strategies[_group()] = strategy


static func ignore_method_when_doubling(type: Variant, method: String) -> void:
	_part("gut/doubler").ignored_methods(type).append(method)


static func register_inner_classes(script: Script) -> void:
	Run.module(&"double_lookup").known_files.append(script.resource_path)


## Takes a method with its arguments bound, or else a double, a class, a scene or a path, and a method's name.
static func stub(...arguments: Array) -> Variant:
	var apart := _call_apart(arguments)
	return _part("gut/doubler").stub(apart[0], apart[1], apart[2])


## Calls `add_stubs` with each double of `type` in this test. Suites that were migrated earlier call it.
static func stub_class(type: Variant, add_stubs: Callable) -> void:
	_part("gut/doubler").stub_class(type, add_stubs)


## Like the next four, takes a method with its arguments bound, or a double, a method's name and perhaps arguments.
static func assert_called(...arguments: Array) -> void:
	_check_calls(_call_apart(arguments), ">=", 1)


static func assert_not_called(...arguments: Array) -> void:
	_check_calls(_call_apart(arguments), "==", 0)


static func assert_called_count(method: Callable, count: int) -> void:
	_check_calls(_call_apart([method]), "==", count)


static func assert_call_count(target: Object, method: String, count: int, arguments: Variant = null) -> void:
	_check_calls([target, method, arguments], "==", count)


static func get_call_count(...arguments: Array) -> int:
	var apart := _call_apart(arguments)
	var calls := Api.get_calls(apart[0], apart[1])
	return calls.filter(Compare.equal.bind(apart[2])).size() if apart[2] else calls.size()


static func get_call_parameters(...arguments: Array) -> Variant:
	var index: int = arguments.pop_back() if arguments.back() is int else -1
	var apart := _call_apart(arguments)
	var calls := Api.get_calls(apart[0], apart[1])
	if index < calls.size() and index >= -calls.size():
		return calls[index]
	if calls:
		Run.check(false, "", "%s has no call with the index %s", [apart[1], index])
	return null


## The running suite and inner class.
static func _group() -> Array:
	return [Run.suite, Run.test.get_base_dir()]


static func _read_config() -> Dictionary:
	var parsed: Variant = (
		JSON.parse_string(FileAccess.get_file_as_string(CONFIG)) if FileAccess.file_exists(CONFIG) else null
	)
	return parsed if parsed is Dictionary else {}


static func _includes_native(strategy: Variant) -> bool:
	return (get_double_strategy() if strategy == null else strategy) == Strategy.INCLUDE_NATIVE


## The double, the method's name, and the arguments or null.
static func _call_apart(arguments: Array) -> Array:
	if typeof(arguments[0]) != TYPE_CALLABLE:
		return (arguments + [null]).slice(0, 3)
	var method: Callable = arguments[0]
	if arguments.size() > 1:
		Run.fail("a method given as a Callable takes its arguments by bind()")
	var bound: Variant = method.get_bound_arguments()
	return [method.get_object(), method.get_method(), bound if bound else null]


## An empty list of arguments stands for any call, and a short one for none.
static func _check_calls(apart: Array, operator: String, count: int) -> void:
	var matches := func(_completed: Array, given: Array) -> bool:
		return _can_tell_apart(given, apart[2]) and compare_deep(given, apart[2]).are_equal
	var arguments: Variant = null if apart[2] is Array and apart[2].is_empty() else apart[2]
	Run.module(&"doubles").check_matching(apart[0], apart[1], arguments, matches, operator, count, "")
