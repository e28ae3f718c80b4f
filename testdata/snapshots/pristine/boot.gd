extends Node
## Ends its boot with every kind of state that a clone has to carry over.

static var static_count := 0

var count := 0
var pid := OS.get_process_id()
var remembered_path := ProjectSettings.globalize_path("user://remembered.txt")
var lines := FileAccess.open("res://lines.txt", FileAccess.READ)
var random_generator = RandomNumberGenerator.new()
var seeded_generator := RandomNumberGenerator.new()
var held_by_main := Mutex.new()
var held_by_thread := Mutex.new()
var wake_up := Semaphore.new()
var thread := Thread.new()
var lazy_reads := 0
var lazy:
	get:
		lazy_reads += 1
		return null


func _ready():
	FileAccess.open("user://boot.txt", FileAccess.WRITE).store_string("from the boot")
	lines.get_line()
	seeded_generator.seed = 7
	match OS.get_environment("BOOT_SEED"):
		"chosen":
			seed(42)
			randi()
		"randomize":
			randomize()
	var is_holding := Semaphore.new()
	held_by_main.lock()
	thread.start(_hold_and_wait.bind(is_holding))
	is_holding.wait()


func _exit_tree():
	if thread.is_started():
		finish_thread()


func finish_thread():
	held_by_main.unlock()
	wake_up.post()
	return thread.wait_to_finish()


func _hold_and_wait(is_holding):
	held_by_thread.lock()
	is_holding.post()
	# This blocks until a test lets go, so the pause finds the thread inside the lock.
	held_by_main.lock()
	held_by_main.unlock()
	wake_up.wait()
	held_by_thread.unlock()
	return "woken"
