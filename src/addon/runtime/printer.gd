extends RefCounted
## Writes a value as it would be written in a script, so that `"1"`, `1` and `1.0` differ, but only so much of it.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Nested := preload("nested.gd")
const MAX_DEPTH := 8

## Whether anything was left out.
var is_cut := false
var text: String
var _room: int
var _open_containers := []


## The text ends soon after `room` characters.
func _init(value: Variant, room: int) -> void:
	_room = room
	text = _write(value)


## Keeps both ends of a text that is longer than `limit`.
static func shorten(whole: String, limit: int) -> String:
	if whole.length() <= limit:
		return whole
	var half := limit >> 1
	return "%s… (%d more characters) …%s" % [whole.left(half), whole.length() - 2 * half, whole.right(half)]


func _write(value: Variant) -> String:
	if typeof(value) >= TYPE_DICTIONARY:
		return _container(value) if Nested.is_container(value) else _packed(value)
	var written: String
	match typeof(value):
		TYPE_OBJECT:
			written = _fit(_object(value)) if is_instance_valid(value) else "<freed object>"
		TYPE_CALLABLE, TYPE_SIGNAL, TYPE_RID:
			written = str(value)
		TYPE_STRING:
			written = '"%s"' % _fit(value).json_escape()
		_:
			written = _fit(var_to_str(value))
	_room -= written.length() + 2
	return written


func _fit(whole: String) -> String:
	var limit := maxi(_room, 80)
	is_cut = is_cut or whole.length() > limit
	return shorten(whole, limit)


func _container(container: Variant) -> String:
	_room -= 4
	if _open_containers.size() == MAX_DEPTH or _open_containers.any(is_same.bind(container)):
		is_cut = true
		return "..."
	_open_containers.append(container)
	var parts: PackedStringArray = []
	for item: Variant in container:
		if _room <= 0:
			parts.append(_rest(container.size() - parts.size()))
			break
		parts.append(_write(item) + (": " + _write(container[item]) if container is Dictionary else ""))
	_open_containers.pop_back()
	return ("{%s}" if container is Dictionary else "[%s]") % ", ".join(parts)


func _packed(array: Variant) -> String:
	var shown: Variant = array.slice(0, 0)
	for item: Variant in array:
		if _room <= 0:
			break
		shown.append(_fit(item) if item is String else item)
		_write(item)
	var written := var_to_str(shown)
	_room -= type_string(typeof(array)).length()
	if shown.size() == array.size():
		return written
	return "%s%s%s)" % [written.left(-1), ", " if shown else "", _rest(array.size() - shown.size())]


func _rest(count: int) -> String:
	is_cut = true
	return "… %d more" % count


static func _object(object: Object) -> String:
	if object is Script:
		var script: Script = object
		if script.get_global_name() or script.resource_path:
			return str(script.get_global_name()) if script.get_global_name() else script.resource_path
	return str(object)
