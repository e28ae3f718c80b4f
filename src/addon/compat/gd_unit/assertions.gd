extends "../migrated.gd"
## The entries of the fluent assertions of gdUnit4.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtChain := preload("value_chain.gd")
const GdtValues := preload("values.gd")
const GdtScalars := preload("scalar_chains.gd")
const GdtCollections := preload("collection_chains.gd")
const GdtWaiting := preload("waiting_chains.gd")
const GdtOthers := preload("other_chains.gd")
const VECTORS := [TYPE_VECTOR2, TYPE_VECTOR2I, TYPE_VECTOR3, TYPE_VECTOR3I, TYPE_VECTOR4, TYPE_VECTOR4I]


static func assert_that(value: Variant) -> GdtChain:
	match typeof(value):
		TYPE_BOOL:
			return assert_bool(value)
		TYPE_INT:
			return assert_int(value)
		TYPE_FLOAT:
			return assert_float(value)
		TYPE_STRING:
			return assert_str(value)
		TYPE_DICTIONARY:
			return assert_dict(value)
		TYPE_NIL, TYPE_OBJECT:
			return assert_object(value)
		var type when type in VECTORS:
			return assert_vector(value, false)
		var type when type >= TYPE_ARRAY:
			return assert_array(value)
	return GdtChain.new(value)


static func assert_bool(value: Variant) -> GdtScalars.GdtBoolChain:
	return GdtScalars.GdtBoolChain.new(value, [TYPE_BOOL])


static func assert_int(value: Variant) -> GdtScalars.GdtIntChain:
	return GdtScalars.GdtIntChain.new(value, [TYPE_INT])


static func assert_float(value: Variant) -> GdtScalars.GdtFloatChain:
	return GdtScalars.GdtFloatChain.new(value, [TYPE_FLOAT])


static func assert_str(value: Variant) -> GdtScalars.GdtTextChain:
	return GdtScalars.GdtTextChain.new(value)


static func assert_vector(value: Variant, checks_types := true) -> GdtScalars.GdtVectorChain:
	var chain := GdtScalars.GdtVectorChain.new(value, VECTORS)
	chain.checks_types = checks_types
	return chain


static func assert_object(value: Variant) -> GdtScalars.GdtObjectChain:
	return GdtScalars.GdtObjectChain.new(value, range(TYPE_OBJECT, TYPE_MAX) + range(TYPE_VECTOR2, TYPE_OBJECT))


static func assert_array(value: Variant, _checks_types := true) -> GdtCollections.GdtArrayChain:
	return GdtCollections.GdtArrayChain.new(value)


static func assert_dict(value: Variant) -> GdtCollections.GdtDictionaryChain:
	return GdtCollections.GdtDictionaryChain.new(value)


static func assert_file(path: String) -> GdtOthers.GdtFileChain:
	return GdtOthers.GdtFileChain.new(path)


static func assert_result(result: Variant) -> GdtOthers.GdtResultChain:
	return GdtOthers.GdtResultChain.new(result)


# The chains that wait are owned, because nothing else holds them while they do.
static func assert_signal(source: Variant) -> GdtWaiting.GdtSignalChain:
	return Run.own(GdtWaiting.GdtSignalChain.new(source))


static func assert_func(source: Object, method: String, arguments := []) -> GdtWaiting.GdtFuncChain:
	return Run.own(GdtWaiting.GdtFuncChain.new(source, method, arguments))


static func assert_error(code: Callable) -> GdtWaiting.GdtErrorChain:
	return Run.own(GdtWaiting.GdtErrorChain.new(code))


static func assert_failure(checks: Callable) -> GdtOthers.GdtFailureChain:
	var before := Run.assertions
	var failures := Run.intercept(checks)
	return GdtOthers.GdtFailureChain.new(failures, Run.assertions > before)


static func assert_failure_await(checks: Callable) -> GdtOthers.GdtFailureChain:
	var before := Run.assertions
	var failures: Array = await Api.capture_failures_async(checks)
	return GdtOthers.GdtFailureChain.new(failures, Run.assertions > before)


## Also true after a failure that `assert_failure` expected.
static func is_failure() -> bool:
	return has_failed() or Run.state.has("has_failed")


static func tuple(...values: Array) -> GdtValues.GdtTuple:
	return GdtValues.GdtTuple.new(values if values.size() > 1 else [])


static func extr(path: String, arguments := []) -> GdtValues.GdtExtractor:
	return GdtValues.GdtExtractor.new(path, arguments)


static func monitor_signals(source: Object, auto_free := true) -> Object:
	Run.state.erase(["monitor", source.get_instance_id()])
	assert_signal(source)
	return Api.autoref(source) if auto_free else source
