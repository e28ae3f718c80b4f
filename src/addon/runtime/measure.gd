extends RefCounted
## Checks on distances, sizes and membership. A value of the wrong kind fails the check and its negation alike.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument", "inferred_declaration")

const Run := preload("run.gd")
const Compare := preload("compare.gd")
const Nested := preload("nested.gd")
const GdtBag := preload("bag.gd")
const MAX_FAILED_ITEMS := 50


static func near(actual: Variant, expected: Variant, tolerance: Variant, wanted: bool, msg: String) -> bool:
	var gap := _distance(actual, expected)
	var holds: bool = gap <= tolerance if wanted else gap > tolerance
	var template := "expected %%s to be %s %%s of %%s" % ("within" if wanted else "further than")
	return Run.check(holds, msg, template, [actual, tolerance, expected])


static func between(value: Variant, low: Variant, high: Variant, wanted: bool, msg: String) -> bool:
	var inside := Compare.holds(value, ">=", low) and Compare.holds(value, "<=", high)
	var outside := Compare.holds(value, "<", low) or Compare.holds(value, ">", high)
	var template := "expected %%s %s be between %%s and %%s" % _to(wanted)
	return Run.check(inside if wanted else outside, msg, template, [value, low, high])


static func has(collection: Variant, value: Variant, wanted: bool, msg: String) -> bool:
	var searchable := typeof(collection) >= TYPE_DICTIONARY or (Compare.is_text(collection) and Compare.is_text(value))
	var template := "expected %%s %s contain %%s" % _to(wanted)
	return Run.check(searchable and contains(collection, value) == wanted, msg, template, [collection, value])


## Checks each of `values`, until so many have failed that more would tell nothing.
static func has_each(collection: Variant, values: Array, wanted: bool, msg: String) -> void:
	var is_large: bool = typeof(collection) == TYPE_ARRAY and values.size() > GdtBag.FEW
	var bag := GdtBag.new(collection, _is_found.bind(collection)) if is_large else null
	var failed := 0
	for value: Variant in values:
		if bag and (bag.count(value) > 0) == wanted:
			Run.assertions += 1
		elif not has(collection, value, wanted, msg):
			failed += 1
			if failed == MAX_FAILED_ITEMS:
				return


## `value in collection`, also for a value that contains itself.
static func contains(collection: Variant, value: Variant) -> bool:
	if Nested.is_plain(value):
		return value in collection
	return collection is Array and collection.any(Nested.equal_items.bind(value))


static func size(value: Variant, operator: String, expected: int, msg: String) -> bool:
	if typeof(value) < TYPE_DICTIONARY and not Compare.is_text(value):
		return Run.check(false, msg, "expected a collection or a string, got %s", [value])
	var template := "expected a size %s %%s, got %%s in %%s" % ("of" if operator == "==" else operator)
	return Run.check(Compare.holds(len(value), operator, expected), msg, template, [expected, len(value), value])


static func same_items(actual: Variant, expected: Array, in_order: bool, msg: String) -> bool:
	if typeof(actual) < TYPE_ARRAY:
		return Run.check(false, msg, "expected an array, got %s", [actual])
	if in_order:
		return Compare.check(Array(actual), "==", expected, msg)
	var bag := GdtBag.new(Array(actual), Compare.equal)
	var missing := expected.filter(func(item: Variant) -> bool: return not bag.take(item))
	var extra := bag.remaining()
	var template := "expected %s in any order, got %s: missing %s, extra %s"
	return Run.check(not missing and not extra, msg, template, [expected, actual, missing, extra])


## `method` is one of `String`'s, and `phrase` says it in words.
static func text(value: Variant, method: StringName, part: String, wanted: bool, phrase: String, msg: String) -> bool:
	var holds := false
	if Compare.is_text(value):
		var answer: Variant = Callable.create(str(value), method).call(part)
		holds = (answer == 0 if method == &"nocasecmp_to" else answer) == wanted
	return Run.check(holds, msg, "expected %%s %s %s %%s" % [_to(wanted), phrase], [value, part])


static func matches(value: Variant, pattern: String, msg: String) -> bool:
	var holds := Compare.is_text(value) and RegEx.create_from_string(pattern).search(value) != null
	return Run.check(holds, msg, "expected %s to match %s", [value, pattern])


static func instance(value: Variant, type: Variant, wanted: bool, msg: String) -> bool:
	var holds := (not Compare.is_null(value) and is_instance_of(value, type)) == wanted
	var name: Variant = type_string(type) if type is int else type
	return Run.check(holds, msg, "expected %%s %s be an instance of %%s" % _to(wanted), [value, name])


## Whether `in` would find `value` at `item`. An array of floats converts the integer that it is asked for.
static func _is_found(item: Variant, value: Variant, array: Array) -> bool:
	return Compare.equal(item, value) if array.get_typed_builtin() == TYPE_FLOAT else contains([item], value)


static func _to(wanted: bool) -> String:
	return "to" if wanted else "not to"


## NaN, which is neither near nor far, for values that have no distance.
static func _distance(a: Variant, b: Variant) -> float:
	if Compare.is_number(a) and Compare.is_number(b):
		return 0.0 if a == b else absf(a - b)
	var gaps: Array[float] = []
	match typeof(a) if typeof(a) == typeof(b) else TYPE_NIL:
		TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I, TYPE_QUATERNION:
			gaps = [0.0 if a == b else (a - b).length()]
		TYPE_COLOR:
			gaps = [absf(a.r - b.r), absf(a.g - b.g), absf(a.b - b.b), absf(a.a - b.a)]
		TYPE_RECT2, TYPE_RECT2I, TYPE_AABB:
			gaps = [_distance(a.position, b.position), _distance(a.size, b.size)]
		TYPE_TRANSFORM2D, TYPE_BASIS:
			gaps = [_distance(a[0], b[0]), _distance(a[1], b[1]), _distance(a[2], b[2])]
		TYPE_TRANSFORM3D:
			gaps = [_distance(a.basis, b.basis), _distance(a.origin, b.origin)]
	return NAN if gaps.is_empty() or gaps.any(is_nan) else gaps.max()
