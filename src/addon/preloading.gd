@tool
extends RefCounted
## Loads what several suites need, in an engine that they will all start from.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access")

## The scripts that may have a random number generator in a static variable, which each clone must seed anew.
var random_scripts: Array[GDScript] = []

var _held: Array[Resource] = []


## Returns the paths that raised an error.
func load_all(paths: Array, parsed: Array, worker: Node) -> Array:
	var broken: Array = []
	for path: String in paths:
		var earlier_errors: int = worker.error_count()
		var resource: Resource = load(path)
		_held.append(resource)
		if resource == null or worker.errors().slice(earlier_errors).any(_is_error) or not Engine.print_error_messages:
			broken.append(path)
		elif resource is GDScript and "RandomNumberGenerator" in (resource as GDScript).source_code:
			random_scripts.append(resource)
	if parsed and not broken:
		_keep_parsed(parsed)
		if worker.errors().any(_is_error):
			return parsed
	return broken


## To compile a script, the engine parses and analyses those that it names, even if they are compiled already. It drops
## that work afterwards, unless a syntax tree refers to itself. So it gets such a script to analyse, naming `paths`.
func _keep_parsed(paths: Array) -> void:
	var keeper: String = OS.get_environment("GDEXTEST_CHANNEL").path_join("parsed.gd")
	var lines: PackedStringArray = ["@abstract extends Object", "const ITSELF: GDScript = preload(%s)" % _quote(keeper)]
	for path: String in paths:
		lines.append("@abstract class Kept%d extends %s: pass" % [lines.size(), _quote(path)])
	var file: FileAccess = FileAccess.open(keeper, FileAccess.WRITE)
	file.store_line("\n".join(lines))
	file.close()
	var heir: GDScript = GDScript.new()
	heir.source_code = "@abstract extends %s\n" % _quote(keeper)
	heir.reload()
	_held.append(heir)


func _is_error(error: Dictionary) -> bool:
	return not error["warning"]


func _quote(path: String) -> String:
	return JSON.stringify(path)
