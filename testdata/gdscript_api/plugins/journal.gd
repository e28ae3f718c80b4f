class_name Journal
extends Node


static func write(line):
	var path := OS.get_environment("JOURNAL")
	var file := FileAccess.open(path, FileAccess.READ_WRITE if FileAccess.file_exists(path) else FileAccess.WRITE)
	file.seek_end()
	file.store_line(line)
