extends Node

signal hit(amount: int)
