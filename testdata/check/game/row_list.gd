class_name RowList
extends Node

const ROW := preload("row.tscn")
