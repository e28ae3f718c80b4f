extends RefCounted
## The classes of the installed gdUnit4. They are looked up by name, so that these files compile without it.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const NEEDED: Array[String] = [
	"GdUnitTestSuite",
	"GdUnitTestSuiteExecutor",
	"GdUnitTestSuiteScanner",
	"GdUnitTestDiscoverer",
	"GdUnitTestCase",
	"GdUnitEvent",
	"GdUnitSettings",
	"GdUnitSignals",
	"GodotGdErrorMonitor",
]

var executor: Object
## The part of the executor that runs `before`, each test and `after`.
var suite_stage: Object
var scanner: GDScript
var settings: GDScript
var signals: Object
var tools: GDScript

var _paths: Dictionary[String, String] = {}
## Held, so that every clone of the engine has them compiled.
var _classes: Dictionary[String, GDScript] = {}


## Why this gdUnit4 cannot be driven; empty if it can.
func load_classes() -> String:
	for entry: Dictionary in ProjectSettings.get_global_class_list():
		_paths[entry["class"]] = entry["path"]
	for name: String in NEEDED:
		if not _paths.has(name):
			return "it has no class %s" % name
		if named(name) == null or not named(name).can_instantiate():
			return "%s does not compile" % _paths[name]
	scanner = named("GdUnitTestSuiteScanner")
	settings = named("GdUnitSettings")
	signals = named("GdUnitSignals").instance()
	tools = load(_paths["GdUnitTestSuiteScanner"].get_base_dir().path_join("GdUnitTools.gd"))
	executor = named("GdUnitTestSuiteExecutor").new()
	for property: Dictionary in executor.get_property_list():
		var value: Variant = executor.get(property["name"])
		if value is Object and "_stage_before" in value and "_stage_test" in value:
			suite_stage = value
	if suite_stage == null or not executor.has_method("run_and_wait"):
		return "its executor is not built like that of the releases that gdextest knows"
	return ""


## Compiles what a suite would load on first use, such as mocks and the scene runner, so that no clone has to.
func load_helpers() -> void:
	var script_path := RegEx.create_from_string(r'"(res://addons/gdUnit4/src/[\w/]+\.gd)"')
	for found: RegExMatch in script_path.search_all(named("GdUnitTestSuite").source_code):
		_classes[found.get_string(1)] = load(found.get_string(1))


func named(name: String) -> GDScript:
	if not _classes.has(name):
		_classes[name] = load(_paths[name])
	return _classes[name]


## An `Array[GdUnitTestCase]`.
func discover(suite: GDScript) -> Array:
	var tests := Array([], TYPE_OBJECT, &"RefCounted", named("GdUnitTestCase"))
	named("GdUnitTestDiscoverer").discover_tests(suite, func(test: Object) -> void: tests.append(test))
	return tests


func dispose() -> void:
	tools.dispose_all()
