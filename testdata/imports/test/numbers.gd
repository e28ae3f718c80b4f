extends GdTest
## Each asset draws the number in NUMBER from another file.

const LEVEL: String = "res://text/first.level"

var _number: int = OS.get_environment("NUMBER").to_int()


func test_gltf_buffer() -> void:
	var triangle: MeshInstance3D = instantiate_scene(load("res://models/triangle.gltf")).get_node("Triangle")
	assert_eq(roundi(triangle.mesh.get_aabb().size.x), _number)


func test_mesh_saved_to_a_file() -> void:
	assert_eq(roundi(load("res://models/shape.res").get_aabb().size.x), _number)


func test_obj_material() -> void:
	assert_eq(roundi(load("res://models/painted.obj").surface_get_material(0).albedo_color.r * 10), _number)


func test_shader_include() -> void:
	var shader: RDShaderFile = load("res://models/work.glsl")
	assert_true(("number %d" % _number) in shader.get_spirv().compile_error_compute)


func test_post_import_script() -> void:
	assert_eq(instantiate_scene(load("res://models/scripted.gltf")).get_meta("number"), _number)


func test_file_that_a_plugin_reads() -> void:
	assert_eq(load(LEVEL).get_meta("number"), _number)


func test_plugin_code() -> void:
	assert_eq(load(LEVEL).get_meta("version"), _number)


func test_translation() -> void:
	assert_eq(load("res://text/words.de.translation").get_message("NUMBER"), str(_number))


func test_font_page() -> void:
	assert_eq(load("res://text/letters.fnt").get_texture_image(0, Vector2i(4, 0), 0).get_width(), _number)
