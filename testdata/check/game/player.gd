extends Node2D

const SAVE := "res://not_written_yet.cfg"


func equip(kind: String) -> Array:
	var mods: Resource = load("res://mods.tres") if ResourceLoader.exists("res://mods.tres") else null
	return [load("res://sword.tres"), load("res://" + kind), load("res://%s.tres" % kind), mods]
