extends RefCounted
## Changes to the pace of the engine, undone when the test ends.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")

static var _own_tick_rate := Engine.physics_ticks_per_second


static func set_physics_delta(seconds: float) -> void:
	if seconds <= 0.0:
		Run.check(false, "", "a physics step must last longer than %s seconds", [seconds])
	else:
		_change(&"physics_ticks_per_second", maxi(1, roundi(1.0 / seconds)))


static func reset_physics_delta() -> void:
	_change(&"physics_ticks_per_second", _own_tick_rate)


static func set_time_factor(factor: float) -> void:
	_change(&"time_scale", factor)


static func simulate(node: Node, frames: int, delta: float) -> void:
	for _frame in frames:
		_step(node, delta)


static func _step(node: Node, delta: float) -> void:
	for callback: StringName in [&"_process", &"_physics_process"]:
		if node.has_method(callback):
			node.call(callback, delta)
	for child in node.get_children():
		_step(child, delta)


static func _change(setting: StringName, value: Variant) -> void:
	Run.on_end(Engine.set.bind(setting, Engine.get(setting)))
	Engine.set(setting, value)
