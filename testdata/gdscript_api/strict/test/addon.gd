extends GdTest

@warning_ignore_start("return_value_discarded")


class Subject:
	enum Kind { FIRST = 1 }

	func _init(_size: int = 1) -> void:
		pass

	func kind() -> Kind:
		return Kind.FIRST

	func list(..._rest: Array) -> Array[int]:
		return []

	func act() -> void:
		pass


func test_doubles_compile() -> void:
	assert_not_null(mock(Subject))
	assert_not_null(mock(Timer))


func test_warnings_are_errors() -> void:
	var script: GDScript = GDScript.new()
	script.source_code = "var untyped = 1"
	assert_ne(script.reload(), OK)
	assert_engine_error("has no static type")
