@tool
extends EditorPlugin

var _importer: EditorImportPlugin = preload("importer.gd").new()


func _enter_tree() -> void:
	add_import_plugin(_importer)


func _exit_tree() -> void:
	remove_import_plugin(_importer)
