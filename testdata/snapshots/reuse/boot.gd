extends Node

signal rang

var number := 1
var guarded := 1:
	get:
		return mini(guarded, 1)
	set(value):
		guarded = value
var list := []
var nested := {"inner": [1]}
var settings := ConfigFile.new()
var record := Record.new()
## Keeps the engine from being cloned.
var socket := PacketPeerUDP.new()


class Record:
	var text := "first"


func _init():
	socket.bind(0, "127.0.0.1")
	add_child(Node2D.new())


func count_later():
	await get_tree().create_timer(0.02).timeout
	number += 1


func count_on_ring():
	await rang
	number += 1
