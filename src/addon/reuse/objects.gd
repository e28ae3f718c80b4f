extends RefCounted
## Lists every object in the engine, which has no function for that.
##
## An instance id holds a slot in its low bits, and above them a birth number that rises with each new object. New
## objects get the free slots, which shows the taken ones. Only the birth of each has to be searched for.

@warning_ignore_start("unsafe_call_argument")

const GdtObjectCount = preload("../object_count.gd")

const SLOT_BITS: int = GdtObjectCount.SLOT_BITS
const SLOT_MASK: int = (1 << SLOT_BITS) - 1
## About a tenth of a second.
const MOST_GUESSES: int = 2_000_000

## By slot.
var _ids: Dictionary[int, int] = {}
var _first_unseen_birth: int = 0
var _guesses_left: int


## The ids of the objects that were made since the last call, and still exist. Null if they cannot be found.
func new_ids() -> Variant:
	var first: int = _first_unseen_birth
	var last: int = _next_birth()
	var slots: Array = _taken_slots()
	_first_unseen_birth = _next_birth()
	_guesses_left = MOST_GUESSES
	var found: Array[int] = []
	var birth: int = first
	for slot: int in slots:
		if not is_instance_id_valid(_ids.get(slot, 0)):
			birth = _find_birth(slot, birth, first, last)
			if birth < 0:
				return null
			_ids[slot] = birth << SLOT_BITS | slot
			found.append(_ids[slot])
	return found


func _next_birth() -> int:
	return GdtObjectCount.birth(RefCounted.new().get_instance_id())


func _taken_slots() -> Array:
	var count: int = int(Performance.get_monitor(Performance.OBJECT_COUNT))
	var probes: Dictionary[int, RefCounted] = {}
	var highest: int = -1
	# Past the last taken slot, the sum holds for each probe. Before it, it may hold by chance.
	var streak: int = 0
	while streak < 4 and probes.size() < MOST_GUESSES:
		var probe: RefCounted = RefCounted.new()
		var slot: int = probe.get_instance_id() & SLOT_MASK
		probes[slot] = probe
		highest = maxi(highest, slot)
		streak = streak + 1 if slot == highest and highest + 1 == count + probes.size() else 0
	return range(highest).filter(func(slot: int) -> bool: return slot not in probes)


## Objects in neighbouring slots are mostly of an age, so the search spreads out from `near`.
func _find_birth(slot: int, near: int, first: int, last: int) -> int:
	for distance: int in mini(maxi(near - first, last - near) + 1, _guesses_left):
		for birth: int in [near + distance, near - distance]:
			if birth > 0 and is_instance_id_valid(birth << SLOT_BITS | slot):
				_guesses_left -= distance
				return birth
	return -1
