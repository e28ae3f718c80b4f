extends Node2D

@export var shape: Shape2D
