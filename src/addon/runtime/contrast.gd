extends RefCounted
## Contrast ratios as WCAG 2 defines them, from 1 for equal colours to 21 for black on white.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")
@warning_ignore_start("unsafe_property_access")

const Run := preload("run.gd")
const Wait := preload("wait.gd")
const Screenshots := preload("screenshots.gd")
const BUTTON_COLORS := {
	BaseButton.DRAW_PRESSED: &"font_pressed_color",
	BaseButton.DRAW_HOVER: &"font_hover_color",
	BaseButton.DRAW_DISABLED: &"font_disabled_color",
	BaseButton.DRAW_HOVER_PRESSED: &"font_hover_pressed_color",
}


static func of_colors(text: Color, background: Color) -> float:
	var behind := Color(background, 1.0)
	var first := behind.blend(text).clamp().srgb_to_linear().get_luminance() + 0.05
	var second := behind.clamp().srgb_to_linear().get_luminance() + 0.05
	return maxf(first, second) / minf(first, second)


## Gives the lowest ratio between the text's colour and any pixel that is drawn behind its letters.
static func of_text(control: Variant) -> Signal:
	return Wait.task(_measure.bind([control], get_stack()))


static func _measure(held: Array, stack: Array) -> float:
	var failure := ""
	if not Screenshots.has_window():
		failure = Screenshots.needs_window("the contrast of a text")
	elif not await Screenshots.settle(held) or held[0] is not Control:
		failure = "the contrast of a text needs a control that is in the tree"
	if failure:
		Run.fail(failure, {}, stack)
		return 0.0
	var control: Control = held[0]
	var color := _text_color(control)
	# Whatever the background is, letters are where black and white text differ.
	var pictures: Array[Image] = []
	var undo := _paint_text(control, color)
	for paint: Color in [Color.BLACK, Color.WHITE, Color.TRANSPARENT]:
		_paint_text(control, paint)
		await _redrawn(control)
		pictures.append(Screenshots.capture(control.get_viewport()))
	undo.call()
	var lowest := INF
	var area := Screenshots.area_of(control).intersection(Rect2i(Vector2i.ZERO, pictures[0].get_size()))
	color *= _tint(control)
	for y in range(area.position.y, area.end.y):
		for x in range(area.position.x, area.end.x):
			if pictures[0].get_pixel(x, y) != pictures[1].get_pixel(x, y):
				lowest = minf(lowest, of_colors(color, pictures[2].get_pixel(x, y)))
	if lowest == INF:
		Run.fail("%s shows no text in its font colour" % control.name, {}, stack)
		return 0.0
	return lowest


## Resumes within the same frame, so that nothing moves between the pictures.
static func _redrawn(control: Control) -> void:
	control.queue_redraw()
	var messenger := RefCounted.new()
	messenger.notify_property_list_changed.call_deferred()
	await messenger.property_list_changed


static func _color_name(control: Control) -> StringName:
	if control is RichTextLabel:
		return &"default_color"
	if control is BaseButton:
		return BUTTON_COLORS.get(control.get_draw_mode(), &"font_focus_color" if control.has_focus() else &"font_color")
	if control is LineEdit or control is TextEdit:
		if control.text.is_empty():
			return &"font_placeholder_color"
		if not control.editable:
			return &"font_uneditable_color" if control is LineEdit else &"font_readonly_color"
	return &"font_color"


static func _text_color(control: Control) -> Color:
	if control is Label and control.label_settings:
		return control.label_settings.font_color
	return control.get_theme_color(_color_name(control))


## Returns what undoes it.
static func _paint_text(control: Control, color: Color) -> Callable:
	if control is Label and control.label_settings:
		var shared: LabelSettings = control.label_settings
		control.label_settings = shared.duplicate()
		control.label_settings.font_color = color
		return control.set.bind(&"label_settings", shared)
	var property := "theme_override_colors/" + _color_name(control)
	var undo := control.set.bind(property, control.get(property))
	control.set(property, color)
	return undo


static func _tint(control: Control) -> Color:
	var tint := control.self_modulate
	var item: CanvasItem = control
	while item:
		tint *= item.modulate
		item = null if item.top_level else item.get_parent() as CanvasItem
	return tint
