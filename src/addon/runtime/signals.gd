extends RefCounted
## Signal watchers, the checks on what they have recorded, and the waits for a signal.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const Wait := preload("wait.gd")
const Matcher := preload("matcher.gd")
const Describe := preload("describe.gd")
const GdtRecorder := preload("../api/signal_recorder.gd")

## The `object`, `name` and `recorder` of each watcher. The object may have been freed.
static var _watchers: Array[Dictionary] = []


## Null for an unknown signal. The first watcher of a signal is the one whose record the checks read.
static func watch(object: Variant, name: StringName) -> GdtRecorder:
	var recorder := _listen(object, name)
	if recorder and Run.worker:
		_watchers.append({"object": object, "name": name, "recorder": recorder})
		Run.on_end(func() -> void: _watchers.pop_back())
	return recorder


static func watch_all(object: Object) -> void:
	for description in object.get_signal_list():
		if not is_watched(object, description["name"]):
			watch(object, description["name"])


static func is_watched(object: Variant, name: StringName) -> bool:
	return _find(object, name) != null


## The checks then find none of the present watchers.
static func forget_watchers() -> void:
	for watcher in _watchers:
		watcher["name"] = &""


static func check_count(object: Variant, name: StringName, operator: String, count: int, msg: String) -> bool:
	var recorder := _recorder(object, name)
	if recorder == null:
		return false
	var holds := recorder.count >= count if operator == ">=" else recorder.count == count
	var template := "expected %s%d emission(s) of %%s, got %%s" % ["at least " if operator == ">=" else "", count]
	return Run.check(holds, msg, template, [str(name), recorder.count])


## `index` is a position in the emissions, or null for any of them.
static func check_arguments(object: Variant, name: StringName, args: Array, index: Variant, msg: String) -> bool:
	var recorder := _recorder(object, name)
	if recorder == null:
		return false
	var found := recorder.emissions if index == null else [arguments(object, name, index)]
	var holds := found.any(func(given: Variant) -> bool: return given != null and Matcher.all_match(args, given))
	var template := "expected %s with %s; its emissions were %s"
	if not holds:
		template += Matcher.hidden_differences(args, found)
	return Run.check(holds, msg, template, [str(name), args, recorder.emissions])


static func arguments(object: Variant, name: StringName, index: int) -> Variant:
	var recorder := _recorder(object, name)
	return recorder.emissions[index] if recorder and index < recorder.count and index >= -recorder.count else null


static func count_of(object: Variant, name: StringName) -> int:
	var recorder := _recorder(object, name)
	return recorder.count if recorder else 0


static func check_order(steps: Array, msg: String) -> bool:
	var previous: GdtRecorder = null
	for index in steps.size():
		var name: String = steps[index]["sig"]
		var recorder := _recorder(steps[index]["obj"], name)
		if recorder == null:
			return false
		if recorder.count == 0:
			return Run.check(false, msg, "expected %s to be emitted", [name])
		if previous and previous.first_order >= recorder.first_order:
			return Run.check(false, msg, "expected %s before %s", [str(steps[index - 1]["sig"]), name])
		previous = recorder
	return Run.check(previous != null, msg, "no signals were given")


## Waits for `count` emissions, then asks `judge` for a failure or "". It gets the emissions.
static func wait(object: Variant, name: StringName, count: int, timeout_ms: int, judge := Callable()) -> Signal:
	var recorder := _listen(object, name)
	if recorder == null:
		return Wait.refuse(_unknown(object, name))
	var verdict := func(_held: bool) -> String: return judge.call(recorder.emissions)
	var reached := func() -> bool: return recorder.count >= count
	return Wait.until(reached, timeout_ms, verdict if judge.is_valid() else Callable())


static func expect_emission(object: Variant, name: StringName, timeout_ms: int, context: Callable) -> Signal:
	var judge := func(emissions: Array) -> String:
		if emissions:
			return ""
		if context.is_null():
			return _silence(name, timeout_ms)
		var returned := Run.attempt(context, [])
		var quoted := Describe.plain(returned[0]) if returned else Describe.misfit(context, [])
		return "%s\ncontext: %s" % [_silence(name, timeout_ms), quoted]
	return wait(object, name, 1, timeout_ms, judge)


static func expect_count(object: Variant, name: StringName, count: int, timeout_ms: int) -> Signal:
	var judge := func(emissions: Array) -> String:
		if emissions.size() == count:
			return ""
		return 'expected %d emission(s) of "%s" within %d ms, got %d' % [count, name, timeout_ms, emissions.size()]
	return wait(object, name, maxi(count, 1), timeout_ms, judge)


static func expect_arguments(object: Variant, name: StringName, args: Array, timeout_ms: int) -> Signal:
	var judge := func(emissions: Array) -> String:
		if emissions.is_empty():
			return _silence(name, timeout_ms)
		if Matcher.all_match(args, emissions[0]):
			return ""
		var template := "expected %s with %s, got %s" + Matcher.hidden_differences(args, [emissions[0]])
		return Describe.fill(template, [str(name), args, emissions[0]])
	return wait(object, name, 1, timeout_ms, judge)


static func _silence(name: StringName, timeout_ms: int) -> String:
	return 'timed out after %d ms: "%s" was not emitted' % [timeout_ms, name]


static func _unknown(object: Variant, name: StringName) -> String:
	return Describe.fill("%s has no signal %s", [object, str(name)])


static func _listen(object: Variant, name: StringName) -> GdtRecorder:
	if not is_instance_valid(object) or not object.has_signal(name):
		return null
	var recorder := GdtRecorder.new()
	object.connect(name, recorder._record)
	Run.on_end(_disconnect.bind(Signal(object, name), recorder))
	return recorder


static func _disconnect(watched: Signal, recorder: GdtRecorder) -> void:
	if watched.get_object() and watched.is_connected(recorder._record):
		watched.disconnect(recorder._record)
	recorder.reset()


static func _find(object: Variant, name: StringName) -> GdtRecorder:
	for watcher in _watchers:
		if watcher["name"] == name and is_same(watcher["object"], object):
			return watcher["recorder"]
	return null


## Fails the test if nothing watches the signal, since silence would then prove nothing.
static func _recorder(object: Variant, name: StringName) -> GdtRecorder:
	var recorder := _find(object, name)
	if recorder == null and is_instance_valid(object) and object.has_signal(name):
		Run.fail('"%s" is not watched: call watch_signals(obj) or watch_signal(obj, sig) first' % name)
	elif recorder == null:
		Run.fail(_unknown(object, name))
	return recorder
