@tool
extends RefCounted
## The worker's handle on the library that clones the engine and records crashes.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "unsafe_property_access", "unsafe_cast")
@warning_ignore_start("return_value_discarded", "inferred_declaration", "untyped_declaration")

## Must match the list in src/snapshot/entry.c.
enum GdtOperation {
	WATCH_EXIT,
	LISTEN,
	SERVE,
	END_EARLY,
	NOTE_BACKGROUND,
	BUSIEST_THREAD,
	ENTROPY,
	LOCATE_SEED,
	CURRENT_SEED,
	RESET_COUNTERS,
	DISCARD_PROFILES,
	LIST_OBJECTS,
	NEXT_OBJECT
}
## Must match the list in src/snapshot/library.h.
enum GdtActivity { IDLE, MAY_WAKE, SLEEPING, RUNNING }

const SEED_VARIABLE := "GDEXTEST_SEED"
## Under --coverage, a directory that all engines of one host share.
const COVERAGE_VARIABLE := "GDEXTEST_COVERAGE_CLAIMS"
const LIBRARY_META := &"gdextest_snapshot"
## People choose small seeds, and randomize() chooses from all 64 bits.
const LARGEST_CHOSEN_SEED := 1 << 48
const EDITOR_SERVERS: Array[String] = ["GDScriptLanguageServer", "DebugAdapterServer"]

var _library: Callable
var _manifest: String


## Loads the library and seeds the engine, so call it before the autoloads exist. From then on a crash leaves its stack
## in the channel directory.
func load_library(manifest: String) -> void:
	_manifest = manifest
	if not manifest.is_empty():
		GDExtensionManager.load_extension(manifest)
	if Engine.has_meta(LIBRARY_META):
		_library = Engine.get_meta(LIBRARY_META)
		Engine.remove_meta(LIBRARY_META)
	var marker := 1 << 62 | randi() << 30 | randi()
	seed(marker)
	_perform(GdtOperation.LOCATE_SEED, marker)
	if OS.has_environment(SEED_VARIABLE):
		seed(OS.get_environment(SEED_VARIABLE).to_int())
		_undo_randomize.call_deferred()


## Call before each test. Then exit() on any thread ends the engine before it destroys its statics, which would hang.
func watch_exit() -> void:
	_perform(GdtOperation.WATCH_EXIT)


## A clone calls this before it can be paused in turn.
func listen() -> void:
	_perform(GdtOperation.LISTEN)


## Pauses the engine and serves clones. Returns in each clone, and in the original if it cannot be cloned.
## `random_scripts` may have generators in static variables.
func serve(random_scripts: Array) -> void:
	if Engine.is_editor_hint():
		_stop_editor_servers()
	var generators := _random_generators([] + _top_nodes() + random_scripts)
	var is_clone := _perform(GdtOperation.SERVE) != 0
	# Whatever would differ between two boots must differ between two clones.
	if is_clone and not OS.has_environment(SEED_VARIABLE):
		_reseed(generators, _perform(GdtOperation.ENTROPY))


## Call when the boot is over. Threads that are busy now, such as the audio mixer, are no test's doing.
func note_background_threads() -> void:
	_perform(GdtOperation.NOTE_BACKGROUND)


## Whether any other thread is still doing something. One that waits for work is not.
func has_busy_thread(counts_waits_that_may_end: bool) -> bool:
	var least: int = GdtActivity.MAY_WAKE if counts_waits_that_may_end else GdtActivity.SLEEPING
	return _perform(GdtOperation.BUSIEST_THREAD) >= least


## The ids of the objects whose number is above `birth`, as object_count.gd reckons it. Null if the library cannot tell.
func objects_born_after(birth: int) -> Variant:
	var newest := RefCounted.new()
	if not _perform(GdtOperation.LIST_OBJECTS, newest.get_instance_id()):
		return null
	var ids := [_perform(GdtOperation.NEXT_OBJECT, birth)]
	while ids[-1] != 0:
		ids.append(_perform(GdtOperation.NEXT_OBJECT, birth))
	ids.pop_back()
	ids.erase(newest.get_instance_id())
	return ids


## Has the engine end once every script and extension is unloaded, before it frees what is only its own. False if it
## must go all the way.
func end_early(is_thorough: bool) -> bool:
	var extensions := GDExtensionManager.get_loaded_extensions().size()
	# Under --coverage, exit() writes the counters, and they must be written only once.
	var needs_exit := is_thorough or OS.has_environment(COVERAGE_VARIABLE)
	return (extensions == 1 or not needs_exit) and _perform(GdtOperation.END_EARLY, extensions) != 0


## After `end_early`, this ends the engine. The library goes first, because it then watches the others go.
func unload_extensions() -> void:
	GDExtensionManager.unload_extension(_manifest)
	for manifest in GDExtensionManager.get_loaded_extensions():
		GDExtensionManager.unload_extension(manifest)


## Every engine runs the same boot, so only the first one keeps what the native counters saw of it.
func count_boot_once() -> void:
	if OS.has_environment(COVERAGE_VARIABLE):
		_perform(GdtOperation.RESET_COUNTERS, int(_is_first_to_claim("boot")))


## Writes the native counters of the tests. Those of the shutdown are kept only by the first engine to tear down.
func count_shutdown_once() -> void:
	if not OS.has_environment(COVERAGE_VARIABLE) or not _perform(GdtOperation.RESET_COUNTERS, 1):
		return
	if not _is_first_to_claim("shutdown"):
		OS.set_environment("GCOV_PREFIX", OS.get_environment(COVERAGE_VARIABLE).path_join("discarded"))
		_perform(GdtOperation.DISCARD_PROFILES)


func _is_first_to_claim(what: String) -> bool:
	return DirAccess.make_dir_absolute(OS.get_environment(COVERAGE_VARIABLE).path_join(what)) == OK


func _perform(operation: GdtOperation, argument := 0) -> int:
	return _library.call(operation, argument) if _library.is_valid() else 0


func _top_nodes() -> Array[Node]:
	return (Engine.get_main_loop() as SceneTree).root.get_children()


## Clones cannot share their listening sockets. Each server closes its own when it leaves the tree.
func _stop_editor_servers() -> void:
	for editor in _top_nodes():
		for plugin in editor.get_children():
			if plugin.get_class() in EDITOR_SERVERS:
				editor.remove_child(plugin)


## The user's seed also holds when an autoload has called randomize().
func _undo_randomize() -> void:
	_reseed(_random_generators(_top_nodes()), OS.get_environment(SEED_VARIABLE).to_int())


func _reseed(generators: Array[RandomNumberGenerator], new_seed: int) -> void:
	if not _was_chosen(_perform(GdtOperation.CURRENT_SEED)):
		seed(new_seed)
	for generator in generators:
		new_seed = rand_from_seed(new_seed)[0] << 31 ^ new_seed + 1
		generator.seed = new_seed


func _was_chosen(random_seed: int) -> bool:
	return absi(random_seed) < LARGEST_CHOSEN_SEED


## The randomly seeded generators that `owners` keep in variables, directly or through other scripted objects.
func _random_generators(owners: Array) -> Array[RandomNumberGenerator]:
	var found: Array[RandomNumberGenerator] = []
	var seen := {}
	var pending := []
	pending.append_array(owners)
	while not pending.is_empty():
		var object: Variant = pending.pop_back()
		if typeof(object) != TYPE_OBJECT or not is_instance_valid(object) or seen.has(object):
			continue
		seen[object] = true
		if object is RandomNumberGenerator and not _was_chosen(object.seed):
			found.append(object)
		if object is GDScript or object.get_script() is GDScript:
			pending.append_array(_members(object))
	return found


func _members(object: Object) -> Array:
	var members := []
	if object is Node:
		members.append_array(object.get_children())
	# The properties of a script itself are its static variables.
	var is_script: bool = object is GDScript
	var properties: Array = object.get_property_list() if is_script else object.get_script().get_script_property_list()
	for property: Dictionary in properties:
		var may_be_object: bool = (
			property.usage & PROPERTY_USAGE_SCRIPT_VARIABLE and property.type in [TYPE_NIL, TYPE_OBJECT]
		)
		# A getter could have side effects.
		if may_be_object and not object.has_method("@%s_getter" % property.name):
			members.append(object.get(property.name))
	return members
