@tool
extends RefCounted
## Puts the scene tree, its pace and all input back as they were before a test.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "return_value_discarded")

## Whether the test pressed or released anything. `Input` calls that "just" done until a physics step has passed.
var had_input: bool = false

var _tree: SceneTree
var _has_main_scene: bool
## Native code may still point to the nodes that it added, so those stay.
var _frees_strays: bool
## For each key, button, stick, finger and action that is down, the event that did it.
var _held: Dictionary = {}

var _held_before: Dictionary
var _actions_before: Array
var _top_nodes: Array
var _scene_id: int
var _main_nodes: Array[Node]
var _editor_state: Array
var _was_paused: bool
var _time_scale: float
var _ticks_per_second: int
var _mouse_mode: Input.MouseMode
var _has_waited: bool
## The editor's, once the test has added to it.
var _undo_history: Object


func _init(tree: SceneTree, has_main_scene: bool, frees_strays: bool) -> void:
	_tree = tree
	_frees_strays = frees_strays
	_has_main_scene = has_main_scene
	tree.root.window_input.connect(_note_event)
	if Engine.is_editor_hint():
		var history: Object = Engine.get_singleton(&"EditorInterface").get_editor_undo_redo()
		history.connect(&"history_changed", func() -> void: _undo_history = history)


func begin() -> void:
	had_input = false
	_has_waited = false
	_undo_history = null
	_held_before = _held.duplicate()
	_actions_before = _pressed_actions()
	_top_nodes = _tree.root.get_children()
	_scene_id = _tree.current_scene.get_instance_id() if _tree.current_scene else 0
	_main_nodes = _nodes_of_main_scene()
	_editor_state = _state_of_editor()
	_was_paused = _tree.paused
	_time_scale = Engine.time_scale
	_ticks_per_second = Engine.physics_ticks_per_second
	_mouse_mode = Input.mouse_mode


## Call on each frame of a test. `Input.action_press` sends no event.
func note_frame() -> void:
	_has_waited = true
	had_input = had_input or Input.is_anything_pressed()


func keep(node: Node) -> void:
	_top_nodes.append(node)


## True if it freed a node, which may have set more in motion.
func restore() -> bool:
	_restore_input()
	if _undo_history:
		# This frees the nodes that it keeps for redo.
		_undo_history.clear_history()
		_undo_history = null
	var scene_before: Node = instance_from_id(_scene_id)
	var unwanted: Array[Node] = strays()
	if not _frees_strays:
		unwanted = unwanted.filter(func(node: Node) -> bool: return node == _tree.current_scene)
	for node: Variant in unwanted:
		if is_instance_valid(node):
			node.free()
	if is_instance_valid(scene_before) and scene_before.get_parent() == _tree.root:
		_tree.current_scene = scene_before
	_tree.paused = _was_paused
	Engine.time_scale = _time_scale
	Engine.physics_ticks_per_second = _ticks_per_second
	if Input.mouse_mode != _mouse_mode:
		Input.mouse_mode = _mouse_mode
	return not unwanted.is_empty()


## The nodes that the test added to the root. Those of a class that only the engine can make are the editor's.
func strays() -> Array[Node]:
	return _tree.root.get_children().filter(
		func(node: Node) -> bool: return node not in _top_nodes and ClassDB.can_instantiate(node.get_class())
	)


## Whether the test changed what cannot be put back: a scene that was there before it, or the editor's tabs and plugins.
func needs_new_engine() -> bool:
	if _scene_id != 0 and (_tree.current_scene == null or _tree.current_scene.get_instance_id() != _scene_id):
		return true
	if _has_main_scene and (_has_waited or had_input or _nodes_of_main_scene() != _main_nodes):
		return true
	return _state_of_editor() != _editor_state


func _nodes_of_main_scene() -> Array[Node]:
	if not _has_main_scene or _tree.current_scene == null:
		return []
	return _tree.current_scene.find_children("*", "", true, false)


func _state_of_editor() -> Array:
	if not Engine.is_editor_hint():
		return []
	var open_scenes: PackedStringArray = Engine.get_singleton(&"EditorInterface").get_open_scenes()
	return [open_scenes, str(ProjectSettings.get_setting("editor_plugins/enabled"))]


func _restore_input() -> void:
	Input.flush_buffered_events()
	for what: Array in _held.merged(_held_before):
		if what not in _held_before:
			Input.parse_input_event(_release_of(_held[what]))
		elif _held.get(what) != _held_before[what]:
			Input.parse_input_event(_held_before[what].duplicate())
	Input.flush_buffered_events()
	_held = _held_before.duplicate()
	for action: StringName in _pressed_actions():
		if action not in _actions_before:
			Input.action_release(action)
	had_input = had_input or InputMap.get_actions().any(Input.is_action_just_released)


func _pressed_actions() -> Array:
	return InputMap.get_actions().filter(Input.is_action_pressed) if Input.is_anything_pressed() else []


func _note_event(event: InputEvent) -> void:
	# The engine releases what it made of a touch along with that touch.
	if event.device == InputEvent.DEVICE_ID_EMULATION:
		return
	var what: Array = [event.get_class(), event.device]
	for property: StringName in [&"keycode", &"physical_keycode", &"button_index", &"axis", &"index", &"action"]:
		what.append(event.get(property))
	var is_down: bool = event.get(&"axis_value") != 0.0 if event is InputEventJoypadMotion else event.is_pressed()
	had_input = true
	if is_down and (event is InputEventJoypadMotion or &"pressed" in event):
		_held[what] = event.duplicate()
	else:
		_held.erase(what)


func _release_of(press: InputEvent) -> InputEvent:
	var release: InputEvent = press.duplicate()
	release.set(&"pressed", false)
	release.set(&"echo", false)
	release.set(&"axis_value", 0.0)
	return release
