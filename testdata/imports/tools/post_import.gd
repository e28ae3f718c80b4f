@tool
extends EditorScenePostImport


func _post_import(scene: Node) -> Object:
	scene.set_meta("number", Rules.NUMBER)
	return scene
