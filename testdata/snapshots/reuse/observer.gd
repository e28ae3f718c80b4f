class_name Observer


## One line with every kind of state that a suite might leave.
static func look(tree: SceneTree) -> String:
	Boot.rang.emit()
	await tree.create_timer(0.04).timeout
	var child: Node2D = Boot.get_child(0)
	var seen := [
		[Boot.number, inst_to_dict(Boot)["guarded"], Boot.list, Boot.nested, Boot.record.text],
		[Boot.settings.encode_to_text(), Boot.get_meta_list(), Boot.get_groups(), Boot.can_process()],
		[Boot.get_child_count(), child.position, child.is_processing(), Boot.rang.get_connections().size()],
		[Shared.count, Shared.table, Shared.instance == null, Shared.SHAPE.radius],
		[load("res://" + "other.tres").radius, ResourceLoader.has_cached("res://" + "late.gd")],
		[tree.root.find_children("Left", "", true, false).size(), Node.get_orphan_node_ids().size()],
		[tree.paused, tree.root.size, tree.get_processed_tweens().size(), Engine.time_scale, Engine.max_fps],
		[Engine.has_meta("left"), ProjectSettings.has_setting("left/behind"), OS.get_environment("LEFT")],
		[Input.is_action_pressed("jump"), InputMap.action_get_events("jump"), InputMap.has_action("left")],
		[AudioServer.bus_count, AudioServer.get_bus_volume_db(0), TranslationServer.get_locale()],
		[ThemeDB.get_default_theme().get_stylebox("panel", "Panel").bg_color, randi() == rand_from_seed(7)[0]],
		[FileAccess.file_exists("user://left"), FileAccess.file_exists("res://left")],
	]
	return str(seen)
