class_name GdTestCompatGdUnit
extends "api/helpers.gd"
## A base class for suites written for gdUnit4: [GdTest], with fluent assertions as methods.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const _GDT_CHAIN := preload("api/chain.gd")
const _GDT_SIGNAL_CHAIN := preload("api/signal_chain.gd")


static func assert_that(value: Variant) -> _GDT_CHAIN:
	return _GDT_CHAIN.new(value, 1e-5, typeof(value) >= TYPE_ARRAY)


static func assert_bool(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_int(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_float(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_str(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_array(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_dict(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_object(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_vector2(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_vector3(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_vector(value: Variant) -> _GDT_CHAIN:
	return assert_that(value)


static func assert_signal(obj: Object) -> _GDT_SIGNAL_CHAIN:
	return _GDT_SIGNAL_CHAIN.new(obj)


static func assert_signal_of(obj: Object) -> _GDT_SIGNAL_CHAIN:
	return assert_signal(obj)


static func auto_free(obj: Variant) -> Variant:
	return autofree(obj)


static func await_millis(milliseconds: int) -> Signal:
	return wait_seconds(milliseconds / 1000.0)


static func await_idle_frame() -> Signal:
	return wait_process_frame()
