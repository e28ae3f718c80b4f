extends RefCounted
## Reads all that a test could see of one object, without running any of its script.

@warning_ignore_start("unsafe_call_argument", "unsafe_method_access", "return_value_discarded")
@warning_ignore_start("unsafe_property_access")

## The classes whose state can be read, and what their properties do not tell.
const GETTERS: Dictionary[String, Array] = {
	"AnimationPlayer": ["is_playing", "get_queue"],
	"AudioServer": [],
	"ConfigFile": ["encode_to_text"],
	"Control": ["has_focus"],
	"Engine": ["get_singleton_list", "get_script_language_count"],
	"FileAccess": ["is_open", "get_position", "get_length"],
	"Input": ["is_anything_pressed", "get_gravity", "get_accelerometer", "get_gyroscope", "get_magnetometer"],
	"InputMap": [],
	"Node":
	[
		"get_groups",
		"is_blocking_signals",
		"is_processing",
		"is_physics_processing",
		"is_processing_input",
		"is_processing_shortcut_input",
		"is_processing_unhandled_input",
		"is_processing_unhandled_key_input",
		"get_multiplayer_authority",
		"is_queued_for_deletion",
		"get_name",
	],
	"PacketPeerUDP": ["is_bound", "get_local_port", "is_socket_connected", "get_available_packet_count"],
	"Performance": ["get_custom_monitor_names"],
	"ProjectSettings": [],
	"RandomNumberGenerator": ["get_seed", "get_state"],
	"RegEx": ["get_pattern"],
	"RenderingServer": ["get_default_clear_color"],
	"Resource": ["get_path"],
	"SceneTree": ["get_current_scene", "get_multiplayer"],
	"SceneTreeTimer": [],
	"SceneMultiplayer": ["get_multiplayer_peer"],
	"TCPServer": ["is_listening", "is_connection_available"],
	"ThemeDB": [],
	"Timer": ["get_time_left", "is_paused"],
	"TranslationServer": ["get_locale", "get_loaded_locales"],
	"TranslationDomain": [],
	"Tween": ["get_total_elapsed_time", "is_running"],
	"UDPServer": ["is_listening", "is_connection_available"],
	"Viewport": ["get_mouse_position", "get_canvas_transform", "get_camera_2d", "get_camera_3d"],
}
## Their properties say it all.
const PLAIN_CLASSES: Array[String] = ["Object", "RefCounted", "WeakRef", "Mutex", "GDScriptNativeClass"]
const SAVED_OR_SHOWN: int = PROPERTY_USAGE_STORAGE | PROPERTY_USAGE_EDITOR
const GAMEPADS: int = 8

static var _getters_by_class: Dictionary[String, Array] = {}


## Two values are alike if these are equal. It keeps no object alive.
static func digest(value: Variant) -> Array:
	return [var_to_bytes(value), hash(value)]


## Its script's variables, or for a script the static ones. Null if a getter hides one.
static func variables(object: Object) -> Variant:
	var script: Script = object.get_script()
	if script and script.resource_path.match("res://*.gd"):
		return inst_to_dict(object)
	var found: Dictionary = {}
	if script or object is Script:
		for property: Dictionary in object.get_property_list():
			if property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE:
				if object.has_method("@%s_getter" % property["name"]):
					return null
				found[property["name"]] = object.get(property["name"])
	return found


## All but its variables, and a node's children.
static func of_engine(object: Object) -> Array:
	var state: Array = [object.get_incoming_connections().filter(_is_lasting)]
	# gdUnit4 keeps its records on `Engine`. The tool makes sure that the project's scripts do not.
	if object != Engine:
		state.append(object.get_meta_list().map(object.get_meta))
	if object is Script:
		return state + [object.source_code.hash()]
	for property: Dictionary in object.get_property_list():
		var is_native: bool = not property["usage"] & PROPERTY_USAGE_SCRIPT_VARIABLE
		if property["usage"] & SAVED_OR_SHOWN and is_native and not property["name"].begins_with("metadata/"):
			state.append(object.get(property["name"]))
	for getter: String in _getters(object):
		state.append(object.call(getter))
	if object == InputMap:
		for action: StringName in InputMap.get_actions():
			state.append([action, InputMap.action_get_deadzone(action), InputMap.action_get_events(action)])
			state.append([Input.is_action_just_pressed(action), Input.is_action_just_released(action)])
	elif object == Input:
		for axis: int in GAMEPADS * JOY_AXIS_MAX:
			state.append(Input.get_joy_axis(axis % GAMEPADS, floori(axis / float(GAMEPADS))))
	elif object == AudioServer:
		state.append(_audio_buses())
	return state


## Whether `of_engine` and `variables` show all that the object holds.
static func is_transparent(object: Object) -> bool:
	return object.get_class() in PLAIN_CLASSES or GETTERS.keys().any(object.is_class)


## A viewport connects to itself for as long as it has canvas items, such as a framework's.
static func _is_lasting(connection: Dictionary) -> bool:
	return connection["signal"].get_name() != &"child_order_changed" or connection["flags"] != CONNECT_REFERENCE_COUNTED


static func _getters(object: Object) -> Array:
	if object.get_class() not in _getters_by_class:
		var getters: Array = []
		for ancestor: String in GETTERS.keys().filter(object.is_class):
			getters.append_array(GETTERS[ancestor])
		_getters_by_class[object.get_class()] = getters
	return _getters_by_class[object.get_class()]


static func _audio_buses() -> Array:
	var layout: AudioBusLayout = AudioServer.generate_bus_layout()
	var of_bus: Callable = func(property: Dictionary) -> bool: return property["name"].begins_with("bus/")
	return layout.get_property_list().filter(of_bus).map(func(it: Dictionary) -> Variant: return layout.get(it["name"]))
