extends "provider.gd"
## Loads one of the project's files. The worker hears the errors that this raises.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded")

## Neighbours often share their textures, but keeping every file could fill the memory.
const MOST_KEPT: int = 32

## The engine's messages about an autoload that it cannot make, whatever else the game does.
const UNUSABLE_AUTOLOAD: Array[String] = ["does not inherit from 'Node'", "Error constructing a GDScriptInstance"]
const STATIC_INITIALISERS: Array[String] = ["_static_init", "@static_initializer"]

var _kept: Array[Resource] = []
## What scripts raised as the engine loaded and made the autoloads. Loading them again runs none of their code.
var _boot_errors: Array[Dictionary] = []


func attach(worker: Node, options: Dictionary) -> void:
	super(worker, options)
	_boot_errors.assign(worker.errors().filter(_is_fault_of_script))


## The key is the file's path, or empty if the tool checks the file by itself.
func start(path: String) -> bool:
	if path.is_empty():
		return false
	for error: Dictionary in _boot_errors:
		if error["stack"][-1]["file"] == path:
			_worker.report(error)
	var resource: Resource = _load_script(path) if path.ends_with(".gd") else _load_resource(path)
	if _has_errors():
		return false
	if resource == null:
		_fail("the engine cannot load it, and gives no reason")
		return false
	_kept.push_front(resource)
	_kept.resize(MOST_KEPT)
	return false


func finish() -> void:
	_kept.clear()


## The engine will not repeat these, and the script may be in an addon that is no item.
func _counts_at_boot(message: String) -> bool:
	return message.begins_with("Parse Error: ") or UNUSABLE_AUTOLOAD.any(message.contains)


## An autoload's `_init` may complain of what only the running game has, so there only script errors count.
func _is_fault_of_script(error: Dictionary) -> bool:
	if error["stack"].is_empty() or _counts_at_boot(error["message"]):
		return false
	return error["script"] or error["stack"][-1]["function"] in STATIC_INITIALISERS


func _load_script(path: String) -> GDScript:
	var script: GDScript = load(path)
	if not _is_compiled(script) and not _has_errors():
		# The engine tells of a script's mistakes only when it first meets the script.
		script = ResourceLoader.load(path, "", ResourceLoader.CACHE_MODE_IGNORE)
	return script if _is_compiled(script) else null


func _load_resource(path: String) -> Resource:
	var resource: Resource = load(path)
	if resource is Shader:
		_compile(resource)
	elif resource is ShaderMaterial:
		_compile_if_built_in(resource)
	elif resource is PackedScene:
		_inspect_nodes(resource.get_state())
	if resource != null:
		# So that the verdict is the same whether or not this engine has met a broken script before.
		for dependency: String in ResourceLoader.get_dependencies(path):
			var file: String = dependency.get_slice("::", dependency.get_slice_count("::") - 1)
			if file.ends_with(".gd") and ResourceLoader.has_cached(file):
				_load_script(file)
	return resource


func _inspect_nodes(scene: SceneState) -> void:
	for node: int in scene.get_node_count():
		var type: StringName = scene.get_node_type(node)
		if not type.is_empty() and not ClassDB.class_exists(type) and not _is_renamed(type):
			_fail("the node %s is a %s, and there is no such class" % [scene.get_node_name(node), type])
		for property: int in scene.get_node_property_count(node):
			var value: Variant = scene.get_node_property_value(node, property)
			if value is ShaderMaterial and value.is_built_in():
				_compile_if_built_in(value)


## The engine still makes a class under the name that it had in an earlier version, but lists only the new name.
func _is_renamed(type: StringName) -> bool:
	var errors_before: int = _worker.error_count()
	var node: Node = ClassDB.instantiate(type) as Node
	_worker.claim_errors(errors_before, "")
	if node == null:
		return false
	node.free()
	return true


func _compile_if_built_in(material: ShaderMaterial) -> void:
	if material.shader != null and material.shader.is_built_in():
		_compile(material.shader)


## The engine compiles a shader once, on its first use, so this uses a copy.
func _compile(shader: Shader) -> void:
	if shader.get_class() != "Shader":
		shader.get_rid()
		return
	var copy: Shader = Shader.new()
	# Relative includes start at this path.
	copy.set_path_cache(shader.resource_path.get_slice("::", 0))
	copy.code = shader.code
	copy.get_rid()
	copy.set_path_cache("")


func _is_compiled(script: GDScript) -> bool:
	return script != null and (script.can_instantiate() or script.is_abstract())
