

func strike_NUMBER(power: int, mood: Mood = Mood.CALM) -> int:
	var total: int = power * 2 + NUMBER
	if rival != null and mood == Mood.ANGRY:
		total += rival.strike_NUMBER(power - 1)
	for follower in followers:
		total += follower.health
	match mood:
		Mood.ANGRY:
			health -= total
	return total
