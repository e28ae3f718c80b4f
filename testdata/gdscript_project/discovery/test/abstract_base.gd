@abstract
extends GdTest

@abstract func subject() -> int


func test_contract():
	assert_eq(subject(), 1)
