@tool
extends RefCounted
## Gets pixels from the renderer to the tool.

@warning_ignore_start("return_value_discarded")


## Draws now, with no time passing. A window that is covered, or that saves power, may not draw by itself.
static func draw() -> void:
	RenderingServer.force_draw(false, 0.0)


## A copy as the screen shows it, with eight bits for each channel. Null if there are no pixels.
static func of(source: Resource) -> Image:
	var original: Image = source as Image if source is Image else (source as Texture2D).get_image()
	if original == null or original.is_empty():
		return null
	var image: Image = original.duplicate()
	if image.is_compressed():
		image.decompress()
	image.clear_mipmaps()
	var is_linear: bool = source is ViewportTexture and image.get_format() in [Image.FORMAT_RGBH, Image.FORMAT_RGBAH]
	image.convert(Image.FORMAT_RGBA8)
	if is_linear:
		image.linear_to_srgb()
	return image


## Writes the file `name` in the channel, and describes it for a fact.
static func send(image: Image, name: String) -> Dictionary:
	var file: FileAccess = FileAccess.open(channel_path(name), FileAccess.WRITE)
	if file:
		file.store_buffer(image.get_data())
		file.close()
	return {"file": name, "width": image.get_width(), "height": image.get_height()}


static func channel_path(name: String) -> String:
	return OS.get_environment("GDEXTEST_CHANNEL").path_join(name)
