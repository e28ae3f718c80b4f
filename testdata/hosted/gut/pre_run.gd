extends GutHookScript


func run() -> void:
	await gut.get_tree().process_frame
	Engine.set_meta("pre_runs", Engine.get_meta("pre_runs", 0) + 1)
