extends GdTest


func before_all():
	skip("needs a GPU")


func test_skipped_with_its_suite():
	OS.crash("must not run")
