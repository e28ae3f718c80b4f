extends GdTest


func test_snapshots():
	assert_snapshot({"name": "Zoë \"Z\"\nnext", "at": Vector2(1.5, -2), "tags": [&"a", 0.1, null]}, "hero")
	assert_snapshot([Color.RED, Transform2D.IDENTITY, PackedInt32Array([1, 2]), NodePath("a/b")])
