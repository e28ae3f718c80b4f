extends Gdt.GdtReporter


func on_run_start(total):
	Journal.write("run of %d" % total)


func on_test_start(_file, name):
	Journal.write("start " + name)


func on_test_pass(_file, _name, _us):
	Journal.write("pass")


func on_test_fail(_file, _name, _us, failures):
	Journal.write("fail %s" % [failures])


func on_test_skip(_file, _name, message):
	Journal.write("skip " + message)


func on_test_error(_file, _name, message):
	Journal.write("error " + message)


func on_run_end(passed, failed, skipped):
	Journal.write("end %d %d %d" % [passed, failed, skipped])
