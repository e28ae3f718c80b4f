extends RefCounted
## What GUT's `double(X)` gives: a stand-in for the class or scene, whose instances are doubles.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../runtime/run.gd")

## Each is a class, and what to do to every double of it.
static var _class_stubs: Array[Array] = []
## Each is a class, and a double of it.
static var _doubles: Array[Array] = []

var type: Variant
var is_partial: bool


static func stub_class(stubbed: Variant, stub: Callable) -> void:
	var entry: Array = [load(stubbed) if stubbed is String else stubbed, stub]
	_keep_for_now(_class_stubs, entry)
	for made in _doubles:
		if _is_same_class(made[0], entry[0]) and is_instance_valid(made[1]):
			stub.call(made[1])


func new(...arguments: Array) -> Variant:
	var double: Object = GdtGut.full_doubles().make(type, is_partial, arguments)
	_keep_for_now(_doubles, [type, double])
	for entry in _class_stubs:
		if double and _is_same_class(type, entry[0]):
			entry[1].call(double)
	return double


func instantiate() -> Variant:
	return call(&"new")


static func _keep_for_now(list: Array[Array], entry: Array) -> void:
	list.append(entry)
	Run.on_end(func() -> void: list.pop_back())


## A scene counts as the script of its root, and a script as each of its bases.
static func _is_same_class(doubled: Variant, stubbed: Variant) -> bool:
	if doubled == stubbed:
		return true
	if doubled is PackedScene:
		var state: SceneState = doubled.get_state()
		for index in state.get_node_property_count(0):
			if state.get_node_property_name(0, index) == &"script":
				return _is_same_class(state.get_node_property_value(0, index), stubbed)
	return doubled is Script and _is_same_class(doubled.get_base_script(), stubbed)
