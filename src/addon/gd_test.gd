class_name GdTest
extends "api/value_assertions.gd"
