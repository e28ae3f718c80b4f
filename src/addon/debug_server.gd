@tool
extends RefCounted
## Makes sure that an editor is debugging this engine, before any test runs.

## An editor in the background looks for new connections only ten times a second.
const BREAKPOINT_WAIT_MSEC: int = 500
## The engine reads the editor's messages once in this many lines.
const LINES_BETWEEN_READS: int = 2049
const NO_EDITOR: String = (
	"no editor is waiting at %s. In Godot, turn on Debug > Keep Debug Server Open, or use Debug in the Tests panel; "
	+ "in another editor, start listening first. --remote-debug names another address"
)


static func join(server: String, report: Callable) -> void:
	if not EngineDebugger.is_active():
		report.call({"fact": "refusal", "message": NO_EDITOR % server})
		return
	OS.delay_msec(BREAKPOINT_WAIT_MSEC)
	for _line: int in LINES_BETWEEN_READS:
		EngineDebugger.line_poll()
