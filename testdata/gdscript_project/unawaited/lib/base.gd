extends GdTest

const Support := preload("../test/late_support.gd")


func inherited_check() -> void:
	await Support.check_later(2)
