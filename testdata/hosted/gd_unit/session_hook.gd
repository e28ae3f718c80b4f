extends GdUnitTestSessionHook


func _init() -> void:
	super("Sample", "Leaves a mark.")


func startup(_session: GdUnitTestSession) -> GdUnitResult:
	Engine.set_meta("has_session", true)
	return GdUnitResult.success()


func shutdown(_session: GdUnitTestSession) -> GdUnitResult:
	return GdUnitResult.error("the session is over")
