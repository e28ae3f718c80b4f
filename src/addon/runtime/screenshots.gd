extends RefCounted
## Captures what a viewport shows, and has the tool compare it with the stored picture.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")
@warning_ignore_start("unsafe_property_access")

const Run := preload("run.gd")
const Wait := preload("wait.gd")
const GdtPixels := preload("../pixels.gd")
const OPTIONS := {
	"size": "a Vector2i of at least (2, 2)",
	"masks": "an array of Rect2, Rect2i and Control values",
	"tolerance": "a number from 0 to below 1",
	"max_pixels": "a whole number of at least 0",
}
const NEEDS_WINDOW := "%s needs a window, but this suite is headless: put `## @display windowed` at the top of its file"
const LEFT_THE_TREE := "the node left the tree before its screenshot was taken"
## Containers sort their children in one frame, and text wraps to the new sizes in the next.
const LAYOUT_FRAMES := 2


## Gives whether `target` looks like the picture that is stored under `name`.
static func check(target: Variant, name: String, options: Dictionary) -> Signal:
	return Wait.task(_check.bind([target], name, options, get_stack()))


## Like `check`, but for an `image` that must match exactly. It does not wait.
static func check_image(image: Image, name: String, suite: String) -> bool:
	return _record(_ask_tool(GdtPixels.of(image), name, suite, {"tolerance": 0}), [])


## What the tool puts around a drawing signal that a suite awaits.
static func drawn(drawing: Signal) -> void:
	if has_window() or not Run.worker:
		# A project that saves power draws only when something has changed.
		if OS.low_processor_usage_mode:
			RenderingServer.set_default_clear_color(RenderingServer.get_default_clear_color())
		await drawing
		return
	# A headless engine draws only if the suite forces it to.
	var stack := get_stack()
	var emissions := []
	var listener := emissions.append.bind(true)
	drawing.connect(listener)
	await Run.tree().process_frame
	await Run.tree().process_frame
	drawing.disconnect(listener)
	if emissions.is_empty():
		Run.fail(needs_window("a wait for a drawn frame"), {}, stack)
		# What follows would only fail for the same reason.
		Run.is_void = Run.is_in_body


static func has_window() -> bool:
	return DisplayServer.get_name() != "headless"


static func needs_window(subject: String) -> String:
	return Run.options.get("needs_window", NEEDS_WINDOW) % subject


## Lets layout settle. False if the node in `held` is gone by then.
static func settle(held: Array) -> bool:
	for _frame in LAYOUT_FRAMES:
		await Run.tree().process_frame
	return is_instance_valid(held[0]) and held[0].is_inside_tree()


## Draws `viewport` now, even if nothing shows it.
static func capture(viewport: Viewport) -> Image:
	var mode: int = viewport.render_target_update_mode if viewport is SubViewport else SubViewport.UPDATE_ALWAYS
	var is_on_demand := mode in [SubViewport.UPDATE_WHEN_VISIBLE, SubViewport.UPDATE_WHEN_PARENT_VISIBLE]
	if is_on_demand:
		viewport.render_target_update_mode = SubViewport.UPDATE_ALWAYS
	GdtPixels.draw()
	if is_on_demand:
		viewport.render_target_update_mode = mode
	return GdtPixels.of(viewport.get_texture())


## The pixels of its viewport's picture that `control` covers.
static func area_of(control: Control) -> Rect2i:
	var viewport := control.get_viewport()
	var to_pixels := viewport.get_stretch_transform() * viewport.global_canvas_transform
	return _covering(to_pixels * control.get_global_transform_with_canvas() * Rect2(Vector2.ZERO, control.size))


static func _covering(area: Rect2) -> Rect2i:
	var start := (area.abs().position + Vector2.ONE * 0.001).floor()
	return Rect2i(start, (area.abs().end - Vector2.ONE * 0.001).ceil() - start)


# The target comes in an array, because a freed one cannot be passed as an argument.
static func _check(held: Array, name: String, options: Dictionary, stack: Array) -> bool:
	var failure := _refusal(held, options)
	if failure:
		return _record(failure, stack)
	var is_test_over := _watch_test()
	if held[0] is not Node:
		if held[0] is ViewportTexture:
			await Run.tree().process_frame
			GdtPixels.draw()
		return not is_test_over.call() and _record(_compare(GdtPixels.of(held[0]), null, name, options), stack)
	var undo := _resize(held[0].get_viewport(), options["size"]) if options.has("size") else Callable()
	var is_in_tree: bool = await settle(held)
	var matches := false
	if not is_test_over.call():
		matches = _record(_compare_node(held[0], name, options) if is_in_tree else LEFT_THE_TREE, stack)
	if undo.is_valid():
		undo.call_deferred()
	return matches


static func _compare_node(node: Node, name: String, options: Dictionary) -> String:
	var viewport := node.get_viewport()
	if options.has("size") and viewport.size != Vector2i(options["size"]):
		var failure := "the viewport is %s and not %s: its container or the window manager sets its size"
		return failure % [viewport.size, options["size"]]
	return _compare(capture(viewport), node, name, options)


## Gives a function that tells whether the running test has ended. What it began must not be judged in the next test.
static func _watch_test() -> Callable:
	var token: Array = Run.state.get_or_add("screenshot_token", [])
	return func() -> bool: return not is_same(Run.state.get("screenshot_token"), token)


static func _refusal(held: Array, options: Dictionary) -> String:
	for key: Variant in options:
		if not OPTIONS.has(key):
			return "a screenshot has no option `%s`, only %s" % [key, ", ".join(OPTIONS.keys())]
		if not _is_valid_option(key, options[key]):
			return "the option `%s` takes %s" % [key, OPTIONS[key]]
	var target: Object = held[0] if is_instance_valid(held[0]) else null
	if target is not Image and not has_window():
		return needs_window("a screenshot")
	if target is Image or target is Texture2D:
		return "only a node's screenshot takes the option `size`" if options.has("size") else ""
	if target is not Node:
		return Run.module(&"describe").fill("a screenshot is taken of a node or an image, not of %s", held)
	if target is Window and not target.visible:
		return "the window is hidden, so it draws nothing: show it first"
	return "" if target.is_inside_tree() else "the node is not in the tree, so nothing draws it: add it first"


static func _is_valid_option(key: String, value: Variant) -> bool:
	match key:
		"size":
			return (value is Vector2i or value is Vector2) and mini(value.x, value.y) >= 2
		"masks":
			var is_mask := func(mask: Variant) -> bool:
				return typeof(mask) in [TYPE_RECT2, TYPE_RECT2I] or is_instance_valid(mask) and mask is Control
			return value is Array and value.all(is_mask)
		"tolerance":
			return (value is float or value is int) and value >= 0 and value < 1
	return value is int and value >= 0


## Returns what gives the viewport its old size back.
static func _resize(viewport: Viewport, size: Vector2i) -> Callable:
	var old := {}
	var wanted := {"mode": Window.MODE_WINDOWED, "min_size": Vector2i.ZERO} if viewport is Window else {}
	wanted["size"] = size
	for property: String in wanted:
		old[property] = viewport.get(property)
	var apply := func(id: int, values: Dictionary) -> void:
		if is_instance_id_valid(id):
			for property: String in values:
				instance_from_id(id).set(property, values[property])
	apply.call(viewport.get_instance_id(), wanted)
	return apply.bind(viewport.get_instance_id(), old)


## The failure, or "". `node` is what `image` shows the viewport of, or null.
static func _compare(image: Image, node: Node, name: String, options: Dictionary) -> String:
	if image == null:
		return "there are no pixels to compare"
	var region := Rect2i(Vector2i.ZERO, image.get_size())
	if node is Control and area_of(node).has_area():
		region = region.intersection(area_of(node))
		if not region.has_area():
			return "the control is outside its viewport, at %s" % area_of(node)
	var masks := []
	for mask: Variant in options.get("masks", []):
		var area: Rect2i
		if typeof(mask) != TYPE_OBJECT:
			area = _covering(mask)
		elif is_instance_valid(mask) and node and mask.get_viewport() == node.get_viewport():
			area = area_of(mask)
			area.position -= region.position
		else:
			return "a control that is a mask must be in the viewport of the screenshot"
		masks.append({"x": area.position.x, "y": area.position.y, "width": area.size.x, "height": area.size.y})
	var leeway := options.merged({"masks": masks}, true)
	leeway.erase("size")
	return _ask_tool(image.get_region(region), name, "", leeway)


## Blocks, so that no frame passes while the tool compares.
static func _ask_tool(image: Image, name: String, suite: String, leeway: Dictionary) -> String:
	if not Run.worker or Run.is_void:
		return ""
	var pixels := GdtPixels.send(image, "screenshot")
	Run.worker.report({"fact": "screenshot", "pixels": pixels, "name": name, "suite": suite, "leeway": leeway})
	var path := GdtPixels.channel_path("answer.json")
	while not FileAccess.file_exists(path):
		OS.delay_usec(500)
	var answer: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(path))
	DirAccess.remove_absolute(path)
	if answer["note"]:
		Run.note(answer["note"])
	return answer["failure"]


static func _record(failure: String, stack: Array) -> bool:
	return Run.fail(failure, {}, stack) if failure else Run.check(true, "", "")
