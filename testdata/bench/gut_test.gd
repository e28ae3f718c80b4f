func test_signal_NUMBER():
	var node = autofree(Node.new())
	watch_signals(node)
	node.renamed.emit()
	assert_signal_emitted(node, "renamed")
