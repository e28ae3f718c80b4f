extends "store.gd"

enum Mood { CALM, BUSY }

var stock := ["axe"]
var margin := price("axe")


class Item:
	var label: String

	func _init(text: String):
		label = text

	func price() -> String:
		return "1 gold for " + label


@abstract class Supplier:
	@abstract func deliver(count: int) -> int


static func currency() -> String:
	return "gold"


func price(item: String, count := 1) -> int:
	return item.length() * count


func total() -> int:
	return price("axe") + price("sword")


func tax() -> float:
	return 0.2


func names() -> Array[String]:
	return ["axe"]


func items(
	_filter := "(",
) -> Array[Item]:
	return [Item.new("axe")]


func prices() -> Dictionary[String, int]:
	return {"axe": 3}


func mood() -> Mood:
	return Mood.BUSY


func restock(item: String) -> void:
	stock.append(item)


func sum(first: int, ...rest: Array) -> int:
	return rest.reduce(func(a, b): return a + b, first)


func find(item):
	for index in stock.size():
		if stock[index] == item:
			return index


func slowly() -> String:
	await Engine.get_main_loop().process_frame
	return "done"
