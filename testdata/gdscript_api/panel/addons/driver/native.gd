@tool
extends "user.gd"


func _drive():
	await _until(_is_listed.bind("arena::mover::tests.arrives_at_its_goal"))
	await _run(_button("Run All").pressed.emit)
	_sum_up("all")
	await _run_row("arena::health::tests.damage_lowers_points[overkill]")
	_sum_up("rust row")
	await _run_row("tests/sums.cpp")
	_sum_up("cpp file")

	await _run(_button("Run All").pressed.emit)
	await _run(_toggle_watch)
	await _run(_replace_in.bind("rust/src/health.rs", "before - amount", "before"))
	_sum_up("rust edited")
	await _take_screenshot("native")
	await _run(_replace_in.bind("tests/sums.cpp", "{1, 2}", "{1, 2, typo}"))
	print("driver: cpp broken | ", _count(), " | ", "typo" in _output())
	await _run(_replace_in.bind("tests/sums.cpp", "typo", "0"))
	_sum_up("cpp mended")
	await _run(_button("Re-run Failed").pressed.emit)
	_sum_up("failed")


func _replace_in(file, old, new):
	var path := ProjectSettings.globalize_path("res://").path_join("../" + file)
	var text := FileAccess.get_file_as_string(path).replace(old, new)
	FileAccess.open(path, FileAccess.WRITE).store_string(text)


func _sum_up(step):
	var unrun = _rows().filter(func(row): return not row.get_text(1)).map(func(row): return row.get_text(0))
	print("driver: %s | %s | unrun: %s" % [step, _count(), unrun])
