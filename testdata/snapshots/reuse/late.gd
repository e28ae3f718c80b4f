static var count := 0
