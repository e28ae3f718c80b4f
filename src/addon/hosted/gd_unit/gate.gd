extends RefCounted
## Stands where gdUnit4's executor expects one of its stages, and decides when that stage runs.

@warning_ignore_start("unsafe_method_access", "inferred_declaration")

var stage: Object
## Takes the stage and gdUnit4's execution context.
var keeper: Callable


func execute(context: Object) -> void:
	await keeper.call(stage, context)
