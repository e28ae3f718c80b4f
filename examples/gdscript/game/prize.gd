class_name Prize
extends RefCounted
## What a coin is worth.

const MOST := 50


## Each coin in a streak doubles the value, up to a limit.
static func for_streak(streak: int) -> int:
	return mini(5 << clampi(streak, 0, 4), MOST)


func roll() -> int:
	return for_streak(randi_range(0, 2))
