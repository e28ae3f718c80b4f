@tool
extends GdTest


func test_follows_the_config() -> void:
	assert_true(Engine.is_editor_hint())
