extends GdTest


func test_sells():
	pending()
