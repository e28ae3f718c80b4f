class_name GdTest
extends "api/helpers.gd"
## The base class of a test suite. Its `test_*` functions are the tests.
##
## A suite that extends another class calls the same functions on [Gdt].

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")


## `sig` is emitted after this call. A failure quotes what `context_fn` returns.
static func assert_signal(obj: Object, sig: StringName, timeout_ms := 1000, context_fn := Callable()) -> Signal:
	return _GDT_RUN.module(&"signals").expect_emission(obj, sig, timeout_ms, context_fn)
