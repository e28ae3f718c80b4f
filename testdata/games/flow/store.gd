extends Node

var things := []
