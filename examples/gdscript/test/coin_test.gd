extends GdTest

var coin: Coin


func before_each() -> void:
	coin = add_child_autofree(Coin.new())


func test_pays_its_prize() -> void:
	var score := mock_singleton("Score")
	coin.prize = mock(Prize)
	stub(coin.prize, "roll", 20)
	coin.collect()
	assert_called_with(score, "add", [20])


func test_disappears_when_collected() -> void:
	watch_signals(coin)
	coin.collect()
	assert_signal_emitted(coin, "collected")
	await wait_process_frame()
	assert_freed(coin)
