class_name Shared

const SHAPE = preload("shape.tres")

static var count := 0
static var table := [1]
static var instance: RefCounted
