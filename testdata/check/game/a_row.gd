extends Node
## Leads to a scene that has this script.

var list: RowList


func copy() -> Node:
	return RowList.ROW.instantiate()
