extends RefCounted
## Finds out what the engine does not tell about a script: where an inner class is, and how a method is written.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const SIGNATURE := r"(?m)^(%s)(?:@\w+(?:\(.*?\))? +)*(?:static +)?func +%s *%s(?: *-> *([^:#\r\n]+))?"
const NEXT_MEMBER := r"(?m)^[ \t]{0,%d}(?:@\w+(?:\(.*?\))? +)*(?:static +)?(?:func|class) +\w"
## Balanced brackets, which ignore those in strings and comments.
const PARAMETERS := r"""(\((?:"(?:\\.|[^"\\])*"|'(?:\\.|[^'\\])*'|#.*|[^()]|(?2))*+\))"""

## More scripts to search for inner classes.
static var known_files: Array[String] = []


## The file that holds `script`, then the names of the inner classes that lead to it. Empty if it cannot be found.
static func locate(script: GDScript) -> Array:
	if script.resource_path:
		return [script]
	var paths := get_stack().map(func(frame: Dictionary) -> String: return frame["source"])
	paths.append_array(known_files)
	for global in ProjectSettings.get_global_class_list():
		paths.append(global["path"])
	var routes := []
	for path: String in paths:
		if path.ends_with(".gd") and not path.begins_with(Run.ADDON) and ResourceLoader.has_cached(path):
			routes.append([load(path), [load(path)]])
	var seen := {}
	while routes:
		var route: Array = routes.pop_front()
		if route[0] == script:
			return route[1]
		if not seen.has(route[0]):
			seen[route[0]] = true
			routes.append_array(_routes_from(route[0], route[1]))
	return []


## How an `extends` line names `script`.
static func reference_to(script: GDScript) -> String:
	var place := locate(script)
	return ".".join(['"%s"' % place[0].resource_path.json_escape()] + place.slice(1))


## The source of a method: its `parameters` in their brackets, what it `returns`, its `body`, and the `script` that
## declares it. Empty if it cannot be found. The engine's own description loses element types and most defaults, calls
## some untyped functions void, and does not say which ones await.
static func declaration(script: GDScript, method: String) -> Dictionary:
	while script:
		var place := locate(script)
		var source: String = place[0].source_code if place else ""
		var start := 0
		for inner: String in place.slice(1):
			var declared := RegEx.create_from_string(r"(?m)^[ \t]*(@\w+ +)*class +%s\b" % inner).search(source, start)
			start = declared.get_end() if declared else start
		var indent := r"[ \t]+" if place.size() > 1 else ""
		var found := RegEx.create_from_string(SIGNATURE % [indent, method, PARAMETERS]).search(source, start)
		if found and _declares(script, method):
			var next := RegEx.create_from_string(NEXT_MEMBER % found.get_string(1).length()).search(
				source, found.get_end()
			)
			return {
				"parameters": found.get_string(2),
				"returns": found.get_string(3).strip_edges(),
				"body": source.substr(found.get_end(), next.get_start() - found.get_end() if next else -1),
				"script": script,
			}
		script = script.get_base_script()
	return {}


## The constants that the code of `script` can name: its own, and those of its base and outer classes.
static func constants(script: GDScript) -> Dictionary:
	var found := {}
	while script:
		found.merge(script.get_script_constant_map())
		var place := locate(script)
		if place.size() > 1:
			var outer: GDScript = place[0]
			for inner: String in place.slice(1):
				found.merge(outer.get_script_constant_map())
				outer = outer.get_script_constant_map()[inner]
		script = script.get_base_script()
	return found


static func _routes_from(script: GDScript, place: Array) -> Array:
	var routes := []
	var members := script.get_script_constant_map()
	for name: String in members:
		if members[name] is GDScript:
			routes.append([members[name], [members[name]] if members[name].resource_path else place + [name]])
	var base := script.get_base_script()
	if base and base.resource_path:
		routes.append([base, [base]])
	return routes


static func _declares(script: GDScript, method: String) -> bool:
	var count := func(owner: Script) -> int:
		var all: Array = owner.get_script_method_list() if owner else []
		return all.filter(func(found: Dictionary) -> bool: return found["name"] == method).size()
	return count.call(script) > count.call(script.get_base_script())
