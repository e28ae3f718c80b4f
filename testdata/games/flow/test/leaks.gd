extends GdTest

static var kept: Object


class Inner:
	extends Object


func before_each() -> void:
	pass_test()


func test_controls() -> void:
	for control: Control in [Label.new(), LineEdit.new(), CheckBox.new(), RichTextLabel.new(), OptionButton.new()]:
		add_child_autofree(control).text = "Score"
	await wait_process_frames(2)


func test_sound() -> void:
	var player: AudioStreamPlayer = add_child_autofree(AudioStreamPlayer.new())
	player.stream = AudioStreamGenerator.new()
	player.play()


func test_timer_and_tween() -> void:
	var item := Item.new()
	Engine.get_main_loop().create_timer(9.0).timeout.connect(func() -> void: item.other = 1)
	Engine.get_main_loop().create_tween().tween_interval(9.0)


func test_body() -> void:
	add_child_autofree(RigidBody2D.new())
	add_child_autofree(Area3D.new())
	await wait_physics_frames(2)


func test_data_that_the_game_keeps() -> void:
	var first := Item.new()
	first.other = Store.things
	Store.things.append(first)
	Item.catalogue["axe"] = Item.new()
	Item.catalogue["axe"].other = Item.catalogue
	kept = Object.new()
	Store.add_child(Area2D.new())


func test_freed_rids() -> void:
	var areas := range(9).map(func(_at: int) -> RID: return PhysicsServer2D.area_create())
	areas.shuffle()
	for area: RID in areas:
		PhysicsServer2D.free_rid(area)


func test_busy_thread() -> void:
	var until := Time.get_ticks_msec() + 30
	var churn := func() -> void:
		while Time.get_ticks_msec() < until:
			Item.new().other = Item.new()
	Store.things.append(WorkerThreadPool.add_task(churn))


func test_lost_nodes() -> void:
	WorkerThreadPool.wait_for_task_completion(Store.things.pop_back())
	var ghost := Sprite2D.new()
	ghost.name = "Ghost"
	for _count in 2:
		load("res://level.tscn").instantiate()


func test_lost_object() -> void:
	add_child_autofree(Tree.new())
	Object.new()
	Inner.new()


func test_lost_cycle() -> void:
	var item := Item.new()
	item.other = [Item.new()]
	item.other[0].other = {"back": item}


func test_lost_lambda() -> void:
	Item.new().listen_to_itself()


func test_lost_rids() -> void:
	var areas := range(9).map(func(_at: int) -> RID: return PhysicsServer2D.area_create())
	for at: int in [3, 0, 7, 1, 2, 6, 5]:
		PhysicsServer2D.free_rid(areas[at])
	RenderingServer.canvas_item_create()


func test_after_the_others() -> void:
	add_child_autofree(Area2D.new())
