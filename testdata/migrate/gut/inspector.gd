extends RefCounted


static func expect_keys(suite, keys):
	suite.assert_true(keys.size())


static func expect_different(suite, a, b):
	suite.assert_ne(a, b)
