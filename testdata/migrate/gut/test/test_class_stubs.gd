extends GutTest

const Door = preload("res://door.gd")


func test_pass_stub_of_a_class():
    var Doubled = double(Door)
    var early = Doubled.new()
    stub(Door, "price").to_return(3)
    assert_eq([early.price(0), double(load("res://door.tscn")).instantiate().price(0)], [3, 3])


func test_pass_stub_has_ended():
    var fake = partial_double(Door).new()
    fake._process(1.0)
    assert_called(fake, "_process")
    assert_ne(fake.price(0), 3)
