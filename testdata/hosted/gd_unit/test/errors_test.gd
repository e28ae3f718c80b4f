extends GdUnitTestSuite

var nothing: Variant = null


func _explode() -> void:
	assert(nothing, "boom")


func test_pushes_an_error() -> void:
	push_error("only logged")
	assert_bool(true).is_true()


func test_has_a_script_error() -> void:
	nothing.free()


func test_expects_a_pushed_error() -> void:
	await assert_error(func() -> void: push_error("wanted")).is_push_error("wanted")


func test_expects_a_script_error() -> void:
	await assert_error(_explode).is_runtime_error("Assertion failed: boom")


func test_expects_an_error_in_vain() -> void:
	await assert_error(func() -> void: pass).is_push_error("wanted")
