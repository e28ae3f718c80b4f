extends RefCounted
## Copies and compares arrays and dictionaries of any shape.
##
## The engine's own `==`, `duplicate` and `str` raise errors below 100 levels, and may never end on a value that
## contains itself. They get only the values that `is_plain` accepts, and the others are walked here.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const PLAIN_LEVELS := 90


## Remembers containers by identity. They have no id, so those that look alike are told apart one by one.
class GdtVisited:
	const SAMPLED_ITEMS := 8

	var _containers: Dictionary[int, Array] = {}
	var _notes: Dictionary[int, Array] = {}

	## An array that belongs to `container`, and is empty at first.
	func notes_on(container: Variant) -> Array:
		var look := _look(container, 2)
		var alike: Array = _containers.get_or_add(look, [])
		var index := alike.find_custom(is_same.bind(container))
		if index < 0:
			alike.append(container)
			_notes.get_or_add(look, []).append([])
		return _notes[look][index]

	static func _look(value: Variant, levels: int) -> int:
		if typeof(value) != TYPE_ARRAY and typeof(value) != TYPE_DICTIONARY:
			return hash(value) if typeof(value) < TYPE_OBJECT else 0
		var looks: Array[int] = [value.size()]
		for item: Variant in value if levels > 0 else []:
			if looks.size() > SAMPLED_ITEMS:
				break
			looks.append(_look(value[item] if value is Dictionary else item, levels - 1))
		return hash(looks)


static func is_container(value: Variant) -> bool:
	return typeof(value) == TYPE_ARRAY or typeof(value) == TYPE_DICTIONARY


## The keys of a dictionary, or else the number of indices. A `for` loop takes either.
static func keys_of(container: Variant) -> Variant:
	return container.keys() if container is Dictionary else container.size()


static func has_key(container: Variant, key: Variant) -> bool:
	return container.has(key) if container is Dictionary else key < container.size()


static func is_plain(value: Variant, levels: int = PLAIN_LEVELS) -> bool:
	if not is_container(value):
		return true
	if levels == 0:
		return false
	if value is Array and value.get_typed_builtin() not in [TYPE_NIL, TYPE_ARRAY, TYPE_DICTIONARY]:
		return true
	for item: Variant in value.values() if value is Dictionary else value:
		var type := typeof(item)
		if (type == TYPE_ARRAY or type == TYPE_DICTIONARY) and not is_plain(item, levels - 1):
			return false
	return true


## `==` for two arrays or two dictionaries.
static func equal(a: Variant, b: Variant) -> bool:
	if is_same(a, b):
		return true
	if a.size() != b.size():
		return false
	return a == b if is_plain(a) else path_to_difference(a, b).is_empty()


## As the items of containers are compared, where `1` is not `1.0` and NaN equals itself.
static func equal_items(a: Variant, b: Variant) -> bool:
	return equal(a, b) if is_container(a) and typeof(a) == typeof(b) else [a] == [b]


## The keys that lead to the nearest difference of two arrays or two dictionaries. Empty if they are equal.
static func path_to_difference(a: Variant, b: Variant) -> Array:
	var visited := GdtVisited.new()
	var steps: Array[Dictionary] = [{"a": a, "b": b}]
	var next := 0
	while next < steps.size():
		var left: Variant = steps[next]["a"]
		var right: Variant = steps[next]["b"]
		for key: Variant in keys_of(left if left.size() >= right.size() else right):
			if not (has_key(left, key) and has_key(right, key)):
				return _path(steps, next, key)
			if not is_container(left[key]) or typeof(left[key]) != typeof(right[key]):
				if [left[key]] != [right[key]]:
					return _path(steps, next, key)
			elif not is_same(left[key], right[key]):
				var partners := visited.notes_on(left[key])
				if not partners.any(is_same.bind(right[key])):
					partners.append(right[key])
					steps.append({"a": left[key], "b": right[key], "from": next, "key": key})
		next += 1
	return []


## A deep copy. One that contains itself is never freed on its own, so its parts are added to `parts`, for `release`.
static func copy(values: Array, parts: Array) -> Array:
	if is_plain(values):
		return values.duplicate(true)
	var visited := GdtVisited.new()
	var top := values.duplicate()
	var unfinished := [top]
	while unfinished:
		var part: Variant = unfinished.pop_back()
		for key: Variant in keys_of(part):
			if typeof(part[key]) > TYPE_ARRAY:
				part[key] = part[key].duplicate()
			elif is_container(part[key]):
				var copies := visited.notes_on(part[key])
				if copies.is_empty():
					copies.append(part[key].duplicate())
					parts.append(copies[0])
					unfinished.append(copies[0])
				part[key] = copies[0]
	return top


static func release(parts: Array) -> void:
	for part: Variant in parts:
		if not part.is_read_only():
			part.clear()
	parts.clear()


static func _path(steps: Array[Dictionary], index: int, last_key: Variant) -> Array:
	var path := [last_key]
	while index > 0:
		path.append(steps[index]["key"])
		index = steps[index]["from"]
	path.reverse()
	return path
