extends "value_assertions.gd"
## Assertions on objects, errors, files and snapshots.

@warning_ignore_start("unsafe_method_access", "return_value_discarded", "inferred_declaration")

const _GDT_FILE_CHAIN := preload("file_chain.gd")


## `prop` is exported, with that `TYPE_*`.
static func assert_exports(obj: Object, prop: String, type: int, msg := "") -> bool:
	return _GDT_RUN.module(&"objects").exports(obj, prop, type, msg)


## A new instance of `obj`'s class has that value.
static func assert_property(obj: Object, prop: String, default_value: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"objects").has_default(obj, prop, default_value, msg)


## Writing another value changes nothing.
static func assert_readonly_property(obj: Object, prop: String, msg := "") -> bool:
	return _GDT_RUN.module(&"objects").is_read_only(obj, prop, msg)


static func assert_property_with_range(obj: Object, prop: String, min_val: float, max_val: float, msg := "") -> bool:
	return _GDT_RUN.module(&"objects").has_range(obj, prop, min_val, max_val, msg)


## `get_<prop>` gives `default_value`, and `set_to` after `set_<prop>(set_to)`.
static func assert_accessors(obj: Object, prop: String, default_value: Variant, set_to: Variant, msg := "") -> bool:
	return _GDT_RUN.module(&"objects").has_accessors(obj, prop, default_value, set_to, msg)


static func assert_has_method(obj: Object, method: String, msg := "") -> bool:
	return _GDT_RUN.check(obj and obj.has_method(method), msg, "expected %s to have the method %s", [obj, method])


static func assert_has_signal(obj: Object, sig: String, msg := "") -> bool:
	return _GDT_RUN.check(obj and obj.has_signal(sig), msg, "expected %s to have the signal %s", [obj, sig])


## `sig` of `source` is connected to `target`, and to that method of it if one is named.
static func assert_connected(source: Object, target: Object, sig: StringName, method := &"") -> bool:
	return _GDT_RUN.module(&"objects").is_linked(source, target, sig, method, true)


static func assert_not_connected(source: Object, target: Object, sig: StringName, method := &"") -> bool:
	return _GDT_RUN.module(&"objects").is_linked(source, target, sig, method, false)


static func assert_freed(obj: Variant, msg := "") -> bool:
	return _GDT_RUN.check(_GDT_COMPARE.is_null(obj), msg, "expected %s to be freed", [obj])


static func assert_not_freed(obj: Variant, msg := "") -> bool:
	return _GDT_RUN.check(is_instance_valid(obj), msg, "expected a live object, got %s", [obj])


## No more nodes are outside the tree than when `before_each` ended.
static func assert_no_new_orphans(msg := "") -> bool:
	var added := _GDT_RUN.orphan_count() - _GDT_RUN.orphans_at_start
	return _GDT_RUN.check(added <= 0, msg, "expected no new orphan nodes, got %s", [added])


## An error of this test equals `text`, or matches it if written `/regex/`. That error no longer fails the test.
static func assert_push_error(text: String, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_message(text, false, true, msg)


static func assert_push_warning(text: String, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_message(text, true, true, msg)


## Like [method assert_push_error], but a part of the message is enough.
static func assert_engine_error(text: String, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_message(text, false, false, msg)


static func assert_engine_warning(text: String, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_message(text, true, false, msg)


## This test raised exactly `n` errors, which then no longer fail it.
static func assert_error_count(n: int, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_count(n, false, msg)


static func assert_warning_count(n: int, msg := "") -> bool:
	return _GDT_RUN.module(&"errors").check_count(n, true, msg)


static func assert_no_push_error(msg := "") -> bool:
	return assert_error_count(0, msg)


## The errors and warnings of this test, each with `message` and `warning`. Reading them claims none.
static func get_errors() -> Array[Dictionary]:
	return _GDT_RUN.module(&"errors").all()


static func assert_file(path: String) -> _GDT_FILE_CHAIN:
	return _GDT_FILE_CHAIN.new(path)


## `var_to_str(actual)` equals the text stored in `__snapshots__`, beside the suite or beside `script_path`.
static func assert_snapshot(actual: Variant, name := "", script_path := "") -> bool:
	return _GDT_RUN.module(&"snapshots").check(actual, name, script_path)


## `target` looks like the picture stored in `__snapshots__`. It is a node, a viewport, a texture or an image; of a
## [Control] only its own rectangle counts. `options` may have `size`, `masks`, `tolerance` and `max_pixels`.
static func assert_screenshot(target: Variant, name := "", options := {}) -> Signal:
	return _GDT_RUN.module(&"screenshots").check(target, name, options)


## The contrast ratio of two colours, from 1 to 21. WCAG's level AA asks for 4.5, or 3 for large text.
static func wcag_contrast(text: Color, background: Color) -> float:
	return _GDT_RUN.module(&"contrast").of_colors(text, background)


## Gives the lowest contrast ratio between the text of `control` and what is drawn behind its letters.
static func wcag_text_contrast(control: Control) -> Signal:
	return _GDT_RUN.module(&"contrast").of_text(control)
