extends Node

var difficulty := 2
var server := PacketPeerUDP.new()


func _init() -> void:
	server.bind(0, "127.0.0.1")
