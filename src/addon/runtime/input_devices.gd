extends RefCounted
## A keyboard, a mouse, a touch screen and gamepads whose events take the engine's own path, and arrive at once.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const HeadlessWindow := preload("headless_window.gd")
const Wait := preload("wait.gd")

## For each thing that is held down, the event that releases it.
var _releases: Dictionary[Array, InputEvent] = {}
var _mouse := Vector2.ZERO
var _touches: Dictionary[int, Vector2] = {}


func _init() -> void:
	Run.on_end(_drop_unpicked_events)
	Run.on_end(_release_all.bind(_releases))
	var root := Run.tree().root
	if DisplayServer.get_name() == "headless":
		Run.on_end(root.set_size.bind(root.size))
		HeadlessWindow.give_project_size(root)


func _notification(what: int) -> void:
	if what == NOTIFICATION_PREDELETE:
		Run.module(&"input_devices")._release_all(_releases)


static func send(event: InputEvent) -> void:
	Input.parse_input_event(event)
	Input.flush_buffered_events()


func key(code: Key, modifiers: int, pressed: bool, character := 0) -> void:
	var event := InputEventKey.new()
	event.keycode = code
	event.physical_keycode = code
	event.key_label = code
	event.shift_pressed = modifiers & KEY_MASK_SHIFT != 0
	event.ctrl_pressed = modifiers & KEY_MASK_CTRL != 0
	event.alt_pressed = modifiers & KEY_MASK_ALT != 0
	event.meta_pressed = modifiers & KEY_MASK_META != 0
	event.unicode = character
	if not character and code >= KEY_SPACE and code < KEY_SPECIAL and not modifiers & ~KEY_MASK_SHIFT:
		event.unicode = int(code) if event.shift_pressed else char(code).to_lower().unicode_at(0)
	press_or_release(["key", code], event, pressed)


func type(text: String) -> void:
	for character in text:
		var code: int = {"\n": KEY_ENTER, "\t": KEY_TAB}.get(character, character.to_upper().unicode_at(0))
		for pressed: bool in [true, false]:
			key(code as Key, 0 if character == character.to_lower() else int(KEY_MASK_SHIFT), pressed, ord(character))


func action(name: StringName, strength: float, pressed: bool) -> void:
	if not InputMap.has_action(name):
		Run.check(false, "", "the input map has no action %s", [str(name)])
		return
	var event := InputEventAction.new()
	event.action = name
	event.strength = strength
	press_or_release(["action", name], event, pressed)


func move_mouse(position: Vector2) -> void:
	var event := InputEventMouseMotion.new()
	event.relative = _on_window(position) - _on_window(_mouse)
	event.screen_relative = event.relative
	event.button_mask = Input.get_mouse_button_mask()
	point(event, position)
	send(event)


func move_mouse_by(offset: Vector2) -> void:
	move_mouse(_mouse + offset)


func mouse_button(button: MouseButton, position: Vector2, pressed: bool, double_click: bool) -> void:
	var event := InputEventMouseButton.new()
	var bit := 1 << (button - 1)
	event.button_index = button
	event.double_click = double_click
	event.button_mask = Input.get_mouse_button_mask() | bit if pressed else Input.get_mouse_button_mask() & ~bit
	point(event, position)
	press_or_release(["mouse", button], event, pressed)


func click(position: Vector2, button: MouseButton) -> void:
	move_mouse(position)
	mouse_button(button, position, true, false)
	mouse_button(button, position, false, false)


func click_control(control: Control) -> Signal:
	if control == null or not control.is_inside_tree():
		return Wait.refuse("the control to click is not in the tree")
	var target: WeakRef = weakref(control)
	return Wait.between_frames(func() -> void: _click_centre(target))


func touch(index: int, position: Vector2, pressed: bool) -> void:
	var event := InputEventScreenTouch.new()
	event.index = index
	event.position = _on_window(position)
	_touches[index] = event.position
	press_or_release(["touch", index], event, pressed)


func drag(index: int, position: Vector2) -> void:
	var event := InputEventScreenDrag.new()
	event.index = index
	event.position = _on_window(position)
	event.relative = event.position - _touches.get(index, event.position)
	event.screen_relative = event.relative
	_touches[index] = event.position
	send(event)


func joy_button(button: JoyButton, device: int, pressed: bool) -> void:
	var event := InputEventJoypadButton.new()
	event.device = device
	event.button_index = button
	press_or_release(["joy_button", device, button], event, pressed)


func joy_axis(axis: JoyAxis, value: float, device: int) -> void:
	var event := InputEventJoypadMotion.new()
	event.device = device
	event.axis = axis
	_releases[["joy_axis", device, axis]] = event.duplicate()
	event.axis_value = clampf(value, -1.0, 1.0)
	send(event)


## Pointer events wait for the next physics step to pick bodies, which by then would be those of another test.
static func _drop_unpicked_events() -> void:
	var root := Run.tree().root
	if root.physics_object_picking:
		root.physics_object_picking = false
		root.physics_object_picking = true


static func _release_all(releases: Dictionary) -> void:
	for event: InputEvent in releases.values():
		send(event)
	releases.clear()


static func _on_window(position: Vector2) -> Vector2:
	return Run.tree().root.get_final_transform() * position


func _click_centre(target: WeakRef) -> void:
	var control: Control = target.get_ref()
	if control == null:
		Run.fail("the control to click was freed")
		return
	var on_window := control.get_viewport().get_screen_transform() * control.get_global_transform_with_canvas()
	click(
		Run.tree().root.get_final_transform().affine_inverse() * (on_window * (control.size / 2.0)), MOUSE_BUTTON_LEFT
	)


func point(event: InputEventMouse, position: Vector2) -> void:
	_mouse = position
	event.position = _on_window(position)
	event.global_position = event.position
	# No real pointer ever enters the window, and controls react only to one that has.
	Run.tree().root.notification(Node.NOTIFICATION_VP_MOUSE_ENTER)


func press_or_release(what: Array, event: InputEvent, pressed: bool) -> void:
	_releases.erase(what)
	if pressed:
		_releases[what] = event.duplicate()
	event.set(&"pressed", pressed)
	send(event)
