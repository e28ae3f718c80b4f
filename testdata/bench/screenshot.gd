func test_NUMBER() -> void:
	var label: Label = add_child_autofree(Label.new())
	label.text = "Level NUMBER"
	await assert_screenshot(label.get_viewport())
