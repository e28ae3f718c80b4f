extends SceneTree
## Prints project settings that make every warning this engine knows an error, in addons too.


func _init():
	print("[debug]\ngdscript/warnings/exclude_addons=false\ngdscript/warnings/directory_rules={}")
	for property in ProjectSettings.get_property_list():
		if property.name.begins_with("debug/gdscript/warnings/") and property.type == TYPE_INT:
			print(property.name.trim_prefix("debug/"), "=2")
	quit()
