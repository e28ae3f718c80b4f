extends RefCounted
## Makes what GUT's `double` gives: a class or a scene whose instances are doubles.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("../../runtime/run.gd")
const Maker := preload("../../runtime/double_maker.gd")
const Doubles := preload("../../runtime/doubles.gd")
const GdtState := preload("double_state.gd")
const GdtStub := preload("stub.gd")


class GdtClassSource:
	extends "../full_source.gd"

	var is_partial: bool

	func state_of(double: Object) -> GdtState:
		if not double.has_meta(META):
			double.set_meta(META, GdtState.new(self, is_partial).of(Run.own(double)))
		return double.get_meta(META)

	func add_singleton(name: String) -> void:
		is_native = false
		for constant in ClassDB.class_get_integer_constant_list(name, true):
			_source += "const %s = %d\n" % [constant, ClassDB.class_get_integer_constant(name, constant)]
		for description in ClassDB.class_get_signal_list(name, true):
			_source += "signal %s\n" % description["name"]
		for property in ClassDB.class_get_property_list(name, true):
			_source += "var {0} = Engine.get_singleton(&'{1}').{0}\n".format([property["name"], name])
		for method in ClassDB.class_get_method_list(name, true):
			var real_call := "Engine.get_singleton(&'%s').callv(&'%s', [%%s])" % [name, method["name"]]
			var flags: int = method["flags"] & ~METHOD_FLAG_STATIC
			_add(method.merged({"returns": "", "misses_calls": false, "flags": flags}, true), real_call)

	## An unstubbed method answers null whatever its type, as long as the engine allows that.
	func _returns_code(method: Dictionary) -> String:
		return super(method) if inherits_return_types else ""

	func _constructor_code() -> String:
		var start := "func _init(..._gdt_args):\n\tif not %s.begin(_gdt_args): return\n" % _state_code(constructor)
		return start + (_real_calls(constructor, "super(%s)") if constructor else "")

	func _result_code(method: Dictionary) -> String:
		if inherits_return_types:
			return "\tif _gdt_reply: _gdt_reply = [await _gdt_reply[0].call()]\n" + super(method)
		return "\tif _gdt_reply: %sawait _gdt_reply[0].call()\n" % ("" if method["returns"] == "void" else "return ")


## Code that knows it has a `PackedScene` gets the real scene from it, as in GUT.
class GdtScene:
	extends PackedScene

	var real: PackedScene
	var root_script: GDScript

	@warning_ignore("native_method_override")
	func instantiate(edit_state := GEN_EDIT_STATE_DISABLED) -> Node:
		var root := real.instantiate(edit_state)
		var values := Maker.variables(root, PROPERTY_USAGE_STORAGE)
		root.set_script(root_script)
		Maker.assign(root, values)
		return root


static func double(type: Variant, is_partial: bool, includes_native: bool) -> Variant:
	var doubled: Variant = _class_of(type)
	if doubled == null:
		return null
	if doubled is GDScript and not _is_registered(doubled):
		return Maker.refuse("GUT doubles an inner class only after register_inner_classes, and so not %s", doubled)
	var key := [doubled, &"gut", is_partial, includes_native, ignored_methods(doubled).duplicate()]
	var write := func() -> GdtClassSource:
		var written := GdtClassSource.new(doubled)
		written.is_partial = is_partial
		written.add_methods(doubled, false, includes_native, key.back())
		return written
	var source := Maker.source_for(key, write)
	if source == null or type is not PackedScene:
		return source.compiled if source else null
	var scene := GdtScene.new()
	scene.real = type
	scene.root_script = source.compiled
	scene.set(&"_bundled", type.get(&"_bundled"))
	return scene


static func double_singleton(singleton: Object, is_partial: bool) -> GDScript:
	var is_it := func(name: String) -> bool: return Engine.get_singleton(name) == singleton
	var names := Array(Engine.get_singleton_list()).filter(is_it)
	if names.is_empty():
		return Maker.refuse("%s is not an engine singleton", singleton)
	var write := func() -> GdtClassSource:
		var written := GdtClassSource.new("RefCounted")
		written.is_partial = is_partial
		written.add_singleton(names[0])
		return written
	var source := Maker.source_for([names[0], &"gut singleton", is_partial], write)
	return source.compiled if source else null


## The methods that the doubles of `type` leave real, until the test ends.
static func ignored_methods(type: Variant) -> Array:
	return Run.state.get_or_add(["ignored", _class_of(type) if type is PackedScene else type], [])


static func stub(target: Variant, method: String, arguments: Variant) -> GdtStub:
	var made := GdtStub.new(_stubbed(target), method, arguments)
	if GdtStub.names_a_class(made.target) or Doubles.state_with(target, method):
		GdtState.stubs().append(made)
		if not GdtStub.names_a_class(made.target):
			Doubles.expect_reached(Doubles.state_of(target), method)
	return made


static func stub_class(type: Variant, add_stubs: Callable) -> void:
	GdtState.class_setups().append([_stubbed(type), add_stubs])


## A suite that does not call `begin_test` registers no inner classes, so there all count as registered.
static func _is_registered(script: GDScript) -> bool:
	var place := Maker.Lookup.locate(script)
	return place.size() < 2 or place[0].resource_path in Maker.Lookup.known_files or not Run.state.has("gut_test")


## A path stands for what it loads, and a scene for the class of its root.
static func _stubbed(target: Variant) -> Variant:
	var loaded: Variant = load(target) if target is String else target
	return _class_of(loaded) if loaded is PackedScene else loaded


## A script, or the name of an engine class. Null after failing the test.
static func _class_of(type: Variant) -> Variant:
	if type is GDScript:
		return type
	var sample := Maker.blank(type)
	var found: Variant = Maker.type_of(sample) if sample else null
	Run.release([sample])
	return found
