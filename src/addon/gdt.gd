class_name Gdt
extends GdTest

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")


## What `assert(cond, msg)` in a suite is rewritten to.
static func _assert(cond: Variant, source: String, msg: Variant = "") -> void:
	if cond:
		pass_test()
	else:
		fail(_GDT_RUN.module(&"describe").assert_heading(source, str(msg)))


## What `assert(left == right, msg)` and the other comparisons are rewritten to.
static func _assert_compare(left: Variant, operator: String, right: Variant, source: String, msg: Variant = "") -> void:
	_GDT_COMPARE.check(left, operator, right, str(msg), source)
