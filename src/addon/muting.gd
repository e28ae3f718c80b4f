@tool
extends RefCounted
## Keeps `Engine.print_error_messages` on. While it is off, the engine tells no logger about any error.

@warning_ignore_start("return_value_discarded")


static func unmute() -> void:
	Engine.print_error_messages = true


## An autoload that mutes errors then hides none of the next one's.
static func unmute_after_each(nodes: Array[Node]) -> void:
	unmute()
	for node: Node in nodes:
		for moment: Signal in [node.tree_entered, node.ready, node.tree_exiting]:
			moment.connect(unmute)
