extends RefCounted
## The tests and hooks of one class: a suite, or one of its `describe_` classes.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

signal flushed

const Run := preload("run.gd")
## What counts as a test or a hook. The tool reads the same file.
const NAMES := preload("test_names.json")

var tests: PackedStringArray = []
## The description of each method, by name.
var methods: Dictionary = {}
## The names under which the class defines each hook.
var hooks: Dictionary = {}
## The skip that `before_all` asked for, which holds for every test.
var skipped: Dictionary = {}
## What each `get_*_cases` returned, where it can be used again.
var cases: Dictionary = {}
var _class: GDScript
var _shared: Object
var _cleanup_mark := 0


func _init(suite_class: GDScript) -> void:
	_class = suite_class
	for method: Dictionary in _class.get_script_method_list():
		var name: String = method["name"]
		var is_helper: bool = name in NAMES.data["helpers"] and method["flags"] & METHOD_FLAG_STATIC
		if not methods.has(name) and not is_helper:
			methods[name] = method
			if "_" in name and name.get_slice("_", 0) in NAMES.data["prefixes"]:
				tests.append(name)
	for hook: StringName in NAMES.data["hook_aliases"]:
		var alias: StringName = NAMES.data["hook_aliases"][hook]
		hooks[hook] = [hook] if methods.has(hook) else []
		if methods.has(alias) and required_arguments(alias) == 0:
			hooks[hook].append(alias)


func required_arguments(name: String) -> int:
	return methods[name]["args"].size() - methods[name]["default_args"].size()


func enter() -> void:
	_cleanup_mark = Run.cleanup_mark()
	if hooks[&"before_all"] or hooks[&"after_all"]:
		_shared = instance()
		await call_hook(_shared, &"before_all")
		skipped = Run.skipped
		Run.skipped = {}


func leave() -> void:
	await call_hook(_shared, &"after_all")
	if is_instance_valid(_shared):
		# What the hook deferred would be dropped along with the instance.
		flushed.emit.call_deferred()
		await flushed
	_shared = null
	Run.clean_up_to(_cleanup_mark)


## The shared instance, or a new one that lasts until the next clean-up. Null after an error in making it.
func instance() -> Object:
	if is_instance_valid(_shared):
		return _shared
	var made: Object = Run.own(_class.new())
	if made is Node:
		Run.tree().root.add_child(made)
	return made


func call_hook(target: Variant, hook: StringName) -> void:
	for name: StringName in hooks[hook]:
		if required_arguments(name) > 0:
			var place: Array = Run.module(&"describe").definition_of(name)
			Run.fail("%s is a hook, so it must not have parameters" % name, {}, place)
		elif is_instance_valid(target):
			await target.call(name)
			Run.worker.fail_if_muted()
			Run.end_waits(name)
