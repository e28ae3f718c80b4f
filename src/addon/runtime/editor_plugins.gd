extends RefCounted
## Finds the plugins that the editor has started, for which it has no function of its own.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")


static func find(folder: String) -> Node:
	if not Engine.is_editor_hint():
		Run.fail("editor plugins run only in the editor; put `## @host editor` at the top of the suite")
		return null
	var dir := "res://addons".path_join(folder.trim_prefix("res://addons/"))
	var manifest := ConfigFile.new()
	if manifest.load(dir.path_join("plugin.cfg")) != OK:
		Run.fail("there is no plugin at %s" % dir.path_join("plugin.cfg"))
		return null
	var script_path := dir.path_join(manifest.get_value("plugin", "script", "")).simplify_path()
	# The worker's parent is a plugin too.
	for plugin in Run.worker.get_parent().get_parent().get_children():
		var script: Script = plugin.get_script()
		if script and script.resource_path == script_path:
			return plugin
	Run.fail("the plugin in %s is not running; enable it under Project Settings > Plugins" % dir)
	return null
