extends RefCounted
## The chains of gdUnit4 for arrays and dictionaries. A check that takes its items one by one also takes an array.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const GdtChain := preload("value_chain.gd")


class GdtCollectionChain:
	extends GdtChain

	func is_same(expected: Variant) -> Variant:
		return _is_same(expected, true) if _value != null else is_not_null()

	func is_not_same(other: Variant) -> Variant:
		return _is_same(other, false)

	func is_empty() -> Variant:
		return _has_size("==", 0)

	func is_not_empty() -> Variant:
		return _has_size(">", 0)

	func has_size(size: int) -> Variant:
		return _has_size("==", size)

	func _contains(wanted: Array, mode: int) -> Variant:
		var items := GdtValues.items(wanted)
		var missing := _missing(items, mode) if _value != null else items
		return _expect(_value != null and missing.is_empty(), "contain %s; it lacks %s", [items, missing])

	func _missing(wanted: Array, mode: int) -> Array:
		return _among(wanted, _members(), mode, false)

	## Those of `items` that are in `pool`, or else those that are not.
	static func _among(items: Array, pool: Array, mode: int, is_in: bool) -> Array:
		var bag := GdtValues.bag(pool, mode)
		return items.filter(func(item: Variant) -> bool: return (bag.count(item) > 0) == is_in)

	func _lacks(unwanted: Array, mode: int) -> Variant:
		var items := GdtValues.items(unwanted)
		var found := _among(items, _members(), mode | LAX, true) if _value != null else []
		return _expect(_value != null and found.is_empty(), "contain none of %s; it has %s", [items, found])

	func _members() -> Array:
		return _value.keys() if _value is Dictionary else Array(_value)


class GdtArrayChain:
	extends GdtCollectionChain

	func _init(value: Variant) -> void:
		super(value, range(TYPE_ARRAY, TYPE_MAX))

	func is_equal(first: Variant = [], ...rest: Array) -> Variant:
		return _has_items([first] + rest, DEEP)

	func is_equal_ignoring_case(...expected: Array) -> Variant:
		return _has_items(expected, IGNORING_CASE)

	func is_not_equal(first: Variant = [], ...rest: Array) -> Variant:
		return _has_other_items([first] + rest, DEEP)

	func is_not_equal_ignoring_case(...other: Array) -> Variant:
		return _has_other_items(other, IGNORING_CASE)

	func is_not_empty() -> Variant:
		return super() if _value != null else is_null()

	func is_not_same(other: Variant) -> Variant:
		return (
			super(other)
			if other == null or typeof(other) >= TYPE_ARRAY
			else _expect(false, "be compared with an array")
		)

	func contains(...wanted: Array) -> Variant:
		return _contains(wanted, DEEP)

	func contains_same(...wanted: Array) -> Variant:
		return _contains(wanted, BY_REFERENCE)

	func not_contains(...unwanted: Array) -> Variant:
		return _lacks(unwanted, DEEP)

	func not_contains_same(...unwanted: Array) -> Variant:
		return _lacks(unwanted, BY_REFERENCE)

	func contains_exactly(...wanted: Array) -> Variant:
		return _has_items(wanted, DEEP)

	func contains_same_exactly(...wanted: Array) -> Variant:
		return _has_items(wanted, BY_REFERENCE)

	func contains_exactly_in_any_order(...wanted: Array) -> Variant:
		return _contains_only(GdtValues.items(wanted), DEEP)

	func contains_same_exactly_in_any_order(...wanted: Array) -> Variant:
		return _contains_only(GdtValues.items(wanted), BY_REFERENCE)

	func extract(path: String, ...arguments: Array) -> Variant:
		return extractv(GdtValues.GdtExtractor.new(path, GdtValues.items(arguments)))

	## Replaces each item with what `extractors` take from it.
	func extractv(...extractors: Array) -> Variant:
		var extracted := func(item: Variant) -> Variant:
			var values := extractors.map(func(extractor: Object) -> Variant: return extractor.extract_value(item))
			return values[0] if values.size() == 1 else GdtValues.GdtTuple.new(values)
		if _value != null:
			_value = _members().map(extracted)
		return self

	func _has_items(wanted: Array, mode: int) -> Variant:
		return _equals(_members(), GdtValues.items(wanted), mode) if _value != null else is_not_null()

	func _has_other_items(other: Array, mode: int) -> Variant:
		var holds := _value == null or not GdtValues.equal(_members(), GdtValues.items(other), mode | LAX)
		return _expect(holds, "differ from %s", [GdtValues.items(other)])

	## An item has to be there as often as it is wanted, and may be there more often.
	func _missing(wanted: Array, mode: int) -> Array:
		var present := GdtValues.bag(_members(), mode)
		var needed := GdtValues.bag(wanted, mode)
		return wanted.filter(func(item: Variant) -> bool: return present.count(item) < maxi(1, needed.count(item)))

	func _contains_only(wanted: Array, mode: int) -> Variant:
		var extra := _among(_members(), wanted, mode, false) if _value != null else []
		if _value == null or extra:
			return _expect(false, "contain %s and nothing else; it also has %s", [wanted, extra])
		return _contains([wanted], mode)


class GdtDictionaryChain:
	extends GdtCollectionChain

	func _init(value: Variant) -> void:
		super(value, [TYPE_DICTIONARY])

	func is_equal(expected: Variant) -> Variant:
		return super(expected) if _value != null else is_not_null()

	func contains_keys(...wanted: Array) -> Variant:
		return _contains(wanted, DEEP)

	func contains_same_keys(wanted: Array) -> Variant:
		return _contains(wanted, BY_REFERENCE)

	func not_contains_keys(...unwanted: Array) -> Variant:
		return _lacks(unwanted, DEEP)

	func not_contains_same_keys(...unwanted: Array) -> Variant:
		return _lacks(unwanted, BY_REFERENCE)

	func contains_key_value(key: Variant, value: Variant) -> Variant:
		return _maps(key, value, DEEP)

	func contains_same_key_value(key: Variant, value: Variant) -> Variant:
		return _maps(key, value, BY_REFERENCE)

	func _maps(key: Variant, value: Variant, mode: int) -> Variant:
		var holds: bool = _value != null and _value.has(key) and GdtValues.equal(_value[key], value, mode)
		return _expect(holds, "map %s to %s", [key, value])
