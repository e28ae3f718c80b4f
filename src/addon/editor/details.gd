@tool
extends ScrollContainer
## Beside the results: why the selected test failed, with its diffs, pictures and output.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtScripts := preload("scripts.gd")
const DIFF_COLORS := {"-": &"error_color", "+": &"success_color"}
const PICTURE_SIZE := Vector2(200, 120)
const MOST_FAILURES := 20
const MOST_PICTURES := 12

var _text := RichTextLabel.new()
var _pictures := HFlowContainer.new()
var _output := RichTextLabel.new()


func _init() -> void:
	name = "Details"
	size_flags_horizontal = SIZE_EXPAND_FILL
	horizontal_scroll_mode = SCROLL_MODE_DISABLED
	auto_translate_mode = AUTO_TRANSLATE_MODE_DISABLED
	for label: RichTextLabel in [_text, _output]:
		label.fit_content = true
		label.selection_enabled = true
		label.context_menu_enabled = true
		label.add_theme_stylebox_override(&"normal", StyleBoxEmpty.new())
		label.add_theme_stylebox_override(&"focus", StyleBoxEmpty.new())
	_text.meta_clicked.connect(_open_place)
	var column := VBoxContainer.new()
	column.size_flags_horizontal = SIZE_EXPAND_FILL
	for child: Control in [_text, _pictures, _output]:
		column.add_child(child)
	add_child(column)


## `result` is an event of the JSON reporter, or empty.
func show_result(result: Dictionary) -> void:
	_text.clear()
	_output.clear()
	for picture in _pictures.get_children():
		picture.free()
	if result.is_empty():
		_write(_text, "Select a test that has run to see its details.", &"font_disabled_color")
		return
	_write(_text, result["name"] + "\n")
	for failure: Dictionary in result.get("shown", []).slice(0, MOST_FAILURES):
		_write_failure(failure)
	var notes: Array = result.get("marks", []) + result.get("notes", [])
	if result["kind"] in ["test_skip", "test_pending"]:
		notes.append(result["message"])
	_write(_text, "\n".join(notes), &"warning_color")
	for attachment: Dictionary in result.get("attachments", []).slice(0, MOST_PICTURES):
		_add_picture(attachment)
	if result.get("output"):
		_write(_output, "Output\n", &"font_disabled_color")
		_write(_output, RegEx.create_from_string(r"\e\[[\d;]*m").sub(result["output"], "", true))


func _write_failure(failure: Dictionary) -> void:
	if failure["place"]:
		_text.push_meta(failure)
		_write(_text, failure["place"], &"accent_color")
		_text.pop()
		_text.newline()
	_text.push_font(get_theme_font(&"output_source", &"EditorFonts"))
	_write(_text, "\n  ".join([failure["message"]] + failure["stack"]) + "\n")
	if failure["diff"]:
		_write(_text, "- expected", DIFF_COLORS["-"])
		_write(_text, "  + actual\n", DIFF_COLORS["+"])
	for line: Dictionary in failure["diff"]:
		var color: StringName = DIFF_COLORS.get(line["sign"], &"font_disabled_color")
		_write(_text, line["sign"] + " ", color)
		for piece: Array in line["pieces"]:
			_text.push_bgcolor(Color(get_theme_color(color, &"Editor"), 0.25 if piece[0] else 0.0))
			_write(_text, piece[1], color)
			_text.pop()
		_text.newline()
	_text.pop()


func _add_picture(attachment: Dictionary) -> void:
	var image := Image.new()
	var path: String = attachment["path"]
	if not FileAccess.file_exists(path) or image.load_png_from_buffer(FileAccess.get_file_as_bytes(path)) != OK:
		return
	image.generate_mipmaps()
	var picture := Button.new()
	picture.icon = ImageTexture.create_from_image(image)
	picture.text = path.get_basename().get_extension().capitalize()
	picture.tooltip_text = "%s\nClick to open %s" % [attachment["name"], path]
	picture.expand_icon = true
	picture.icon_alignment = HORIZONTAL_ALIGNMENT_CENTER
	picture.vertical_icon_alignment = VERTICAL_ALIGNMENT_TOP
	picture.texture_filter = TEXTURE_FILTER_LINEAR_WITH_MIPMAPS
	picture.custom_minimum_size = PICTURE_SIZE * EditorInterface.get_editor_scale()
	# The theme would tint it like an icon.
	for state: String in ["normal", "hover", "pressed", "focus"]:
		picture.add_theme_color_override("icon_%s_color" % state, Color.WHITE)
	picture.pressed.connect(OS.shell_open.bind(path))
	_pictures.add_child(picture)


func _open_place(failure: Dictionary) -> void:
	GdtScripts.open(failure["file"], failure["line"], failure["path"] if failure["path"] else "")


func _write(label: RichTextLabel, text: String, color := &"font_color") -> void:
	label.push_color(EditorInterface.get_editor_theme().get_color(color, &"Editor"))
	label.add_text(text)
	label.pop()
