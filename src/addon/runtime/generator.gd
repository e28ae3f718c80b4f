extends RefCounted
## The built-in generators of `forall`. What they shrink to is always a value that they could have generated.

@warning_ignore_start("unsafe_method_access", "unsafe_call_argument", "return_value_discarded", "inferred_declaration")

const ALPHABET := "abcdefghijklmnopqrstuvwxyz0123456789"

var _generate: Callable
var _shrink: Callable


func _init(make: Callable, simplify: Callable) -> void:
	_generate = make
	_shrink = simplify


static func integers(low: int, high: int) -> RefCounted:
	_require(low <= high, "gen_int needs min <= max")
	return new(_integer.bind(low, high), _nearer_integers.bind(clampi(0, low, high)))


static func floats(low: float, high: float) -> RefCounted:
	_require(low <= high, "gen_float needs min <= max")
	var simplest := clampf(0.0, low, high)
	return new(
		func(rng: RandomNumberGenerator) -> float: return clampf(lerpf(low, high, rng.randf()), low, high),
		func(value: float) -> Array: return [] if value == simplest else [simplest, (value + simplest) / 2.0]
	)


static func strings(max_length: int) -> RefCounted:
	return new(_string.bind(max_length), func(value: String) -> Array: return ["", value.left(-1)] if value else [])


static func choices(options: Array) -> RefCounted:
	_require(not options.is_empty(), "gen_choice needs at least one choice")
	return new(
		func(rng: RandomNumberGenerator) -> Variant: return options[rng.randi_range(0, options.size() - 1)],
		func(value: Variant) -> Array: return [] if [value] == [options[0]] else [options[0]]
	)


func generate(rng: RandomNumberGenerator) -> Variant:
	return _generate.call(rng)


func shrink(value: Variant) -> Array:
	return _shrink.call(value)


static func _require(holds: bool, message: String) -> void:
	if not holds:
		preload("run.gd").fail(message)


# `randi_range` has only 32 bits.
static func _integer(rng: RandomNumberGenerator, low: int, high: int) -> int:
	var span := high - low + 1
	while true:
		var bits := rng.randi() << 32 | rng.randi()
		if span > 0:
			return low + posmod(bits, span)
		if low > high or (bits >= low and bits <= high):
			return bits
	return low


## The simplest value, then ever smaller steps towards it, so that a boundary is found by bisection.
static func _nearer_integers(value: int, simplest: int) -> Array:
	var nearer := []
	var step := value - simplest
	while step != 0:
		nearer.append(value - step)
		@warning_ignore("integer_division")
		step = step / 2
	return nearer


static func _string(rng: RandomNumberGenerator, max_length: int) -> String:
	var text := ""
	for _index in rng.randi_range(0, maxi(max_length, 0)):
		text += ALPHABET[rng.randi_range(0, ALPHABET.length() - 1)]
	return text
