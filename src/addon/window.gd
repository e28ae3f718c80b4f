@tool
extends RefCounted
## The worker's observer in an engine with a window. It makes frames repeat, and keeps the one in which a test failed.

@warning_ignore_start("return_value_discarded", "unsafe_call_argument", "unsafe_method_access", "unsafe_cast")

const GdtPixels = preload("pixels.gd")
const TIME_LIMIT_SETTING: String = "rendering/limits/time/time_rollover_secs"
const FRAMES_PER_SECOND: int = 60
## How long the engine takes to find a steady rhythm for physics steps that do not match its frames.
const RHYTHM_FRAMES: int = 60

var _report: Callable
var _repeats_frames: bool
var _has_own_display: bool = OS.has_environment("GDEXTEST_OWN_DISPLAY")
var _frames_drawn_before: int = 0
var _kept_frame: int = -1
## Each step has a file of its own, since the tool may read it while the next step runs.
var _steps: int = 0


func _init(report: Callable, options: Dictionary) -> void:
	_report = report
	_repeats_frames = options["clock"] == "fixed"
	if _repeats_frames or _has_own_display:
		# The real pointer would hover over whatever opens below it.
		DisplayServer.window_set_flag(DisplayServer.WINDOW_FLAG_MOUSE_PASSTHROUGH, true)
		(Engine.get_main_loop() as SceneTree).root.window_input.connect(_follow_simulated_mouse)


## With 30 physics steps a second, every other frame has one. Each test has to start at the same point of such a rhythm.
func wait_for_rhythm(frames: RefCounted) -> void:
	var steps: int = Engine.physics_ticks_per_second
	if not _repeats_frames or steps == FRAMES_PER_SECOND:
		return
	var period: int = 1
	while period * steps % FRAMES_PER_SECOND != 0:
		period += 1
	var now: int = Engine.get_process_frames()
	var was_drawing: bool = RenderingServer.render_loop_enabled
	RenderingServer.render_loop_enabled = false
	await frames.skip(RHYTHM_FRAMES - now if now < RHYTHM_FRAMES else posmod(-now, period))
	RenderingServer.render_loop_enabled = was_drawing


## A test then draws the same, whichever tests ran before it.
func before(step: String, _subject: String) -> void:
	_steps += 1
	_kept_frame = -1
	_frames_drawn_before = Engine.get_frames_drawn()
	if _has_own_display and step != "close":
		DisplayServer.warp_mouse(Vector2i.ZERO)
	if step == "test" and _repeats_frames:
		seed(OS.get_environment("GDEXTEST_SEED").to_int())
		_restart_shader_time()


func after() -> void:
	pass


func keep_frame() -> void:
	if _kept_frame == Engine.get_process_frames():
		return
	_kept_frame = Engine.get_process_frames()
	if Engine.get_frames_drawn() == _frames_drawn_before:
		GdtPixels.draw()
	var image: Image = GdtPixels.of((Engine.get_main_loop() as SceneTree).root.get_texture())
	if image:
		_report.call({"fact": "last_frame", "pixels": GdtPixels.send(image, "frame-%d" % _steps)})


# With a window, `get_global_mouse_position()` asks the system where the pointer is, whatever events said.
func _follow_simulated_mouse(event: InputEvent) -> void:
	if event is InputEventMouse:
		DisplayServer.warp_mouse((event as InputEventMouse).position)


# `TIME` has no setter, but each drawn frame wraps it around at this limit.
func _restart_shader_time() -> void:
	var limit: Variant = ProjectSettings.get_setting(TIME_LIMIT_SETTING)
	ProjectSettings.set_setting(TIME_LIMIT_SETTING, 1e-30)
	GdtPixels.draw()
	ProjectSettings.set_setting(TIME_LIMIT_SETTING, limit)
