extends Node
## Threads that are always inside the allocator, stdio or a lock, or are starting and ending other threads.

var pid := OS.get_process_id()
var visits := 0
var _lock := Mutex.new()
var _rounds := [0, 0, 0]
var _threads := []
var _is_stopping := false


func _ready():
	for index in _rounds.size():
		_threads.append(Thread.new())
		_threads[index].start(_churn.bind(index))


func _exit_tree():
	_is_stopping = true
	for thread in _threads:
		thread.wait_to_finish()


func rounds():
	_lock.lock()
	var copy := _rounds.duplicate()
	_lock.unlock()
	return copy


func _churn(index):
	var rounds_in_clone := 0
	while not _is_stopping:
		_lock.lock()
		var text := "x".repeat(randi_range(1, 5000))
		_rounds[index] += 1
		_lock.unlock()
		for piece in 10:
			text = text.substr(1) + str(piece)
		if index == 0:
			var helper := Thread.new()
			helper.start(text.length)
			helper.wait_to_finish()
		print("busy ", index)
		# Flat out up to the pause and just after it. Then they leave the processor to other clones.
		rounds_in_clone += int(OS.get_process_id() != pid)
		if rounds_in_clone > 5:
			OS.delay_usec(2000)
