class_name UnitNUMBER
extends Node2D

enum Mood { CALM, ANGRY }

const BADGE := preload("res://scenes/badge_SCENE.tscn")

static var spawned := 0
static var names: Array[String] = ["first", "second"]

var health := 100
var leader: UnitLEADER
var rival: UnitRIVAL
var followers: Array[UnitFOLLOWER] = []


static func spawn() -> UnitNUMBER:
	spawned += 1
	return UnitNUMBER.new()


func wear_badge() -> Node:
	var badge := BADGE.instantiate()
	add_child(badge)
	Events.hit.emit(Save.difficulty)
	return badge
