extends RefCounted
## Runs the project's session hooks around one suite, since each suite may have an engine to itself.

@warning_ignore_start("unsafe_method_access", "unsafe_property_access", "unsafe_call_argument")
@warning_ignore_start("return_value_discarded", "inferred_declaration")

const GdtAddon := preload("addon.gd")
const HOOKS_SETTING := "gdunit4/hooks/session_hooks"
const REPORT_PATH := "user://gdunit4_reports"

var _worker: Node
var _addon: GdtAddon
var _hooks: Object
var _session: Object


func _init(worker: Node, addon: GdtAddon, tests: Array) -> void:
	_worker = worker
	_addon = addon
	if not ProjectSettings.get_setting(HOOKS_SETTING, {}):
		return
	_hooks = addon.named("GdUnitTestSessionHookService").instance()
	# gdUnit4's own hooks write its HTML and XML reports.
	for hook: Object in _hooks.enigne_hooks:
		if hook.has_meta("SYSTEM_HOOK"):
			hook.set_meta("enabled", false)
	_session = addon.named("GdUnitTestSession").new(tests, REPORT_PATH)


## Compiles gdUnit4's part before the engine is cloned.
static func prepare(addon: GdtAddon) -> void:
	if ProjectSettings.get_setting(HOOKS_SETTING, {}):
		addon.named("GdUnitTestSessionHookService")


func start() -> void:
	if _session:
		_addon.signals.gdunit_event.emit(_addon.named("GdUnitSessionStart").new())
		_note_error(await _hooks.execute_startup(_session))


func end() -> void:
	if _session:
		_note_error(await _hooks.execute_shutdown(_session))
		_addon.signals.gdunit_event.emit(_addon.named("GdUnitSessionClose").new())


## gdUnit4 prints such an error and goes on.
func _note_error(result: Object) -> void:
	if result and result.is_error():
		_worker.report({"fact": "note", "message": "warning: gdUnit4's session hook: " + result.error_message()})
