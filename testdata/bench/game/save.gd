extends Node

var difficulty := 2
var slots: Array[Dictionary] = []
