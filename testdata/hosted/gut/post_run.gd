extends GutHookScript


func run() -> void:
	if Engine.has_meta("exit_code"):
		set_exit_code(Engine.get_meta("exit_code"))
