func test_rule_NUMBER() -> void:
	var rules := preload("res://rules.gd")
	assert_true(rules.rule_NUMBER(7, 3))
	assert_false(rules.rule_NUMBER(100 - NUMBER, 50))
