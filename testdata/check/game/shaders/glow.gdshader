shader_type canvas_item;
#include "tint.gdshaderinc"

uniform sampler2D screen : hint_screen_texture, filter_linear;

void fragment() {
	COLOR = texture(screen, SCREEN_UV) * TINT;
}
