extends GdTest

var hero: Hero


func before_each():
	hero = add_child_autofree(Hero.new())


func test_frames_are_exact_from_any_starting_point():
	for start in [func(): pass, wait_physics_frames, wait_process_frame, _timer, _physics_signal]:
		await start.call()
		hero.physics_steps = 0
		await wait_physics_frames(2)
		assert_eq(hero.physics_steps, 2)
		await start.call()
		hero.process_steps = 0
		await wait_process_frames(2)
		assert_eq(hero.process_steps, 2)


func test_a_process_frame_frees_queued_nodes():
	hero.queue_free()
	await wait_process_frame()
	assert_freed(hero)


func test_seconds():
	set_physics_delta(0.01)
	assert_eq(Engine.physics_ticks_per_second, 100)
	await wait_physics_seconds(0.03)
	assert_eq(hero.physics_steps, 3)
	reset_physics_delta()
	assert_eq(Engine.physics_ticks_per_second, 60)
	set_physics_delta(0.02)
	var timer: SceneTreeTimer = hero.get_tree().create_timer(0.04)
	await wait_seconds(0.05)
	assert_lte(timer.time_left, 0)


func test_the_physics_rate_was_put_back():
	assert_eq(Engine.physics_ticks_per_second, 60)


func test_waits_end_in_a_paused_tree():
	hero.get_tree().paused = true
	await wait_physics_frames(2)
	await wait_process_frame()
	hero.get_tree().paused = false
	assert_eq(hero.physics_steps, 0)


func test_conditions():
	await wait_until(func(): return true)
	assert_eq(hero.process_steps, 0)
	await wait_until(func(): return hero.process_steps == 2)
	await wait_while(func(): return hero.process_steps < 4)
	assert_eq(hero.process_steps, 4)
	await wait_until(func(): return false, 10)  # fails: timed out after 10 ms
	await wait_while(func(): return true, 10)  # fails: still holds


func test_signals_ahead():
	hero.hurt.call_deferred(1)
	await assert_signal(hero, "hit")
	hero.many.emit.call_deferred(1, 2, 3, 4, 5, "six")
	await assert_signal_with_args(hero, "many", [1, 2, 3, 4, 5, Gdt.any_string()])
	hero.hurt.call_deferred(1)
	hero.hurt.call_deferred(1)
	await assert_signal_count(hero, "hit", 2)
	await assert_no_signal(hero, "died", 10)
	var emitted := Gdt.assert_signal_of(hero).is_emitted("hit")
	hero.hurt(1)
	await emitted
	hero.hurt.call_deferred(1)
	assert_true(await wait_for_signal(hero.hit, 1))
	assert_false(await wait_for_signal(hero.hit, 0.01))


func test_signals_ahead_fail():
	hero.hurt(1)
	await assert_signal(hero, "hit", 10, func(): return "hp %d" % hero.health)  # fails: context: hp 9
	await assert_signal(hero, "typo")  # fails: has no signal "typo"
	await assert_no_signal(hero, "typo")  # fails: has no signal "typo"
	hero.hurt.call_deferred(1)
	await assert_no_signal(hero, "hit")  # fails: expected 0 emission(s)
	hero.hurt.call_deferred(1)
	hero.hurt.call_deferred(1)
	await assert_signal_count(hero, "hit", 1)  # fails: got 2
	hero.hurt.call_deferred(1)
	await assert_signal_with_args(hero, "hit", [2])  # fails: with [2], got [1]
	hero.queue_free()
	await assert_signal_with_args(hero, "hit", [2], 20)  # fails: was not emitted


func test_signals_behind():
	var hits := watch_signal(hero, "hit")
	watch_signals(hero)
	assert_null(watch_signal(hero, "typo"))
	assert_signal_not_emitted(hero, "hit")
	hero.hurt(4)
	hero.hurt(6)
	assert_eq([hits.count, hits.last_args, hits.emissions], [2, [6], [[4], [6]]])
	assert_signal_emitted(hero, "died")
	assert_signal_emit_count(hero, "hit", 2)
	assert_signal_emitted_with(hero, "hit", [4])
	assert_signal_emitted_with_parameters(hero, "hit", [6])
	assert_eq([get_signal_parameters(hero, "hit", 0), get_signal_emit_count(hero, "died")], [[4], 1])
	assert_emitted_before(hero, "hit", hero, "died")
	assert_signal_order([{obj = hero, sig = "hit"}, {obj = hero, sig = "died"}])
	assert_emitted_before(hero, "died", hero, "hit")  # fails: expected "died" before "hit"
	assert_emitted_before(hero, "many", hero, "hit")  # fails: expected "many" to be emitted
	assert_signal_emitted_with_parameters(hero, "hit", [4])  # fails: its emissions were [[4], [6]]
	assert_signal_not_emitted(hero, "died")  # fails: expected 0 emission(s)
	assert_signal_not_emitted(Bank, "renamed")  # fails: is not watched
	hits.reset()
	assert_signal_emitted(hero, "hit")  # fails: at least 1


func test_a_freed_emitter_keeps_its_record():
	watch_signals(hero)
	hero.died.connect(hero.queue_free)
	hero.hurt(10)
	await wait_process_frame()
	assert_signal_emitted(hero, "died")


func test_watchers_are_disconnected():
	watch_signals(Bank)
	assert_eq(Bank.renamed.get_connections().size(), 1)


func test_watchers_were_disconnected():
	assert_eq(Bank.renamed.get_connections(), [])


func test_missing_await_at_the_end():
	assert_no_signal(hero, "died")  # fails: missing await


func test_missing_await_before_a_longer_wait():
	wait_process_frame()  # fails: missing await
	await wait_process_frames(3)


func test_missing_await_on_what_already_holds():
	wait_until(func(): return true)  # fails: missing await


func test_capturing_failures_of_a_coroutine():
	var failures = await Gdt.capture_failures_async(func(): await assert_signal(hero, "died", 1))
	assert_eq(failures.size(), 1)


func test_spawning():
	var flat := test_world().spawn(Hero).at(Vector2(1, 2))
	var deep := test_world().spawn(Node3D).at3d(Vector3.UP)
	await test_world().ready()
	await test_world().process_frames(1)
	flat.instance.physics_steps = 0
	await test_world().physics_frames(2)
	assert_eq([flat.instance.position, deep.instance.position], [Vector2(1, 2), Vector3.UP])
	simulate_steps(test_world().root, 5, 0.1)
	assert_eq(flat.instance.physics_steps, 7)
	deep.at(Vector2.ONE)  # fails: cannot be placed


func _timer():
	await hero.get_tree().create_timer(0.0).timeout


func _physics_signal():
	await hero.get_tree().physics_frame
