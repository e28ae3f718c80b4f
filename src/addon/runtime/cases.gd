extends RefCounted
## Parametrised tests. A case's key is `test_x[<index>]`, so any engine can find it again.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const Run := preload("run.gd")
const GdtGroup := preload("group.gd")
const Nested := preload("nested.gd")
const LONGEST_LABEL := 200


## The arguments of the case that `key` names. Null if there is nothing to run: it failed, or sent the list of cases.
static func arguments(group: GdtGroup, instance: Object, test: String, key: String) -> Variant:
	var source := "get_%s_cases" % test
	if not group.methods.has(source):
		return _refuse(test, "%s has parameters, but there is no %s() to supply them" % [test, source])
	var cases: Variant = await _cases(group, instance, source)
	if cases is not Array or cases.is_empty():
		var found: String = Run.module(&"describe").code(cases)
		return _refuse(source, "%s() must return an array of at least one case, got %s" % [source, found])
	if "[" not in key:
		_announce(cases, key)
		return null
	var index := key.get_slice("[", 1).to_int()
	if index >= cases.size():
		return _refuse(source, "%s() returned fewer cases than before; it must always return the same" % source)
	return _fit(_arguments_of(cases[index]), group, instance.get_script(), test)


static func _announce(cases: Array, key: String) -> void:
	var listed := []
	var labels := {}
	for index in cases.size():
		var label := str(cases[index][0]) if _is_labelled(cases[index]) else str(index)
		if label.length() > LONGEST_LABEL:
			label = Run.module(&"printer").shorten(label, LONGEST_LABEL)
		while labels.has(label):
			label += " #%d" % index
		labels[label] = true
		listed.append({"key": "%s[%d]" % [key, index], "label": label})
	Run.worker.report({"fact": "cases", "cases": listed})


## Cases that hold objects are made anew each time, so that no case sees what another did to them.
static func _cases(group: GdtGroup, instance: Object, source: String) -> Variant:
	if group.cases.has(source):
		return group.cases[source]
	var objects := Performance.get_monitor(Performance.OBJECT_COUNT)
	var orphans := Node.get_orphan_node_ids()
	var cases: Variant = await instance.call(source)
	if Performance.get_monitor(Performance.OBJECT_COUNT) == objects:
		group.cases[source] = cases
	elif cases is Array:
		_own_new_nodes(cases, orphans, 3)
	return cases


static func _own_new_nodes(values: Array, old_orphans: Array[int], depth: int) -> void:
	for value: Variant in values:
		if typeof(value) == TYPE_ARRAY and depth > 0:
			_own_new_nodes(value, old_orphans, depth - 1)
		elif is_instance_valid(value) and value is Node:
			if value.get_parent() == null and not value.is_inside_tree() and value.get_instance_id() not in old_orphans:
				Run.own(value)


static func _is_labelled(case: Variant) -> bool:
	return case is Array and case.size() == 2 and Run.module(&"compare").is_text(case[0]) and case[1] is Array


static func _arguments_of(case: Variant) -> Array:
	var given: Array = case[1] if _is_labelled(case) else case if case is Array else [case]
	var parts := []
	Run.on_end(Nested.release.bind(parts))
	return [] + Nested.copy(given, parts)


## Checks the count, and gives arrays and dictionaries the element types that the parameter asks for.
static func _fit(given: Array, group: GdtGroup, script: GDScript, test: String) -> Variant:
	var method: Dictionary = group.methods[test]
	var parameters: Array = method["args"]
	var is_variadic: bool = method["flags"] & METHOD_FLAG_VARARG
	if given.size() < group.required_arguments(test) or (given.size() > parameters.size() and not is_variadic):
		return _refuse(test, "%s takes %d argument(s), but the case has %d" % [test, parameters.size(), given.size()])
	for index in mini(given.size(), parameters.size()):
		if Nested.is_container(given[index]) and parameters[index]["hint"] != PROPERTY_HINT_NONE:
			var reader: Variant = Run.module(&"declarations")
			var declaration: Dictionary = Run.module(&"double_lookup").declaration(script, test)
			if declaration:
				given[index] = reader.typed(given[index], reader.parameters(declaration)[index]["type"], script)
	return given


static func _refuse(function: String, message: String) -> Variant:
	Run.fail(message, {}, Run.module(&"describe").definition_of(function))
	return null
