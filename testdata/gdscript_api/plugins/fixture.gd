extends Gdt.GdtFixture


func before_suite():
	Journal.write("before suite")


func after_suite():
	Journal.write("after suite")


func before_each():
	await Gdt.wait_process_frame()
	Journal.write("before")


func after_each():
	Journal.write("after")
