static func rule_NUMBER(a: int, b: int) -> bool:
	return a + NUMBER > b * 2 and a != b
