extends GdTest


func test_hold():
	Gdt.assert_that(2).is_equal_to(2).is_not_equal_to(3).is_not_null().is_greater_than(1).is_less_than(3)
	Gdt.assert_that(null).is_null()
	Gdt.assert_that([[1]]).has_size(1).is_not_empty().contains([1]).is_instance_of(TYPE_ARRAY)
	Gdt.assert_bool(true).is_true()
	Gdt.assert_bool(false).is_false()
	Gdt.assert_int(2).is_even().is_between(2, 3)
	Gdt.assert_int(-3).is_odd()
	Gdt.assert_float(0.1 + 0.2).is_equal_approx(0.3).is_equal_approx(1.0, 0.8)
	Gdt.assert_float(NAN).is_nan()
	Gdt.assert_float(-INF).is_inf()
	Gdt.assert_str("Hello").contains("ell").not_contains("x").starts_with("H").ends_with("o").has_length(5)
	Gdt.assert_str("Hello").contains_ignoring_case("ELL").not_contains_ignoring_case("X").matches("^H.+o$")
	Gdt.assert_str("Hello").is_equal_ignoring_case("hELLO").is_not_equal_ignoring_case("help")
	Gdt.assert_array([1, 2, 2]).contains(1).contains([2, 1]).not_contains([3, 4]).contains_exactly([1, 2, 2])
	Gdt.assert_array(PackedInt32Array([1, 2])).contains_exactly_in_any_order([2, 1])
	Gdt.assert_array([]).is_empty()
	Gdt.assert_dict({"a": 1}).contains_keys(["a"]).not_contains_keys(["b"]).contains_key_value("a", 1)
	Gdt.assert_object(self).is_instanceof(RefCounted).is_not_instanceof(Node)
	Gdt.assert_vector2(Vector2(0.000005, 0)).is_equal_approx(Vector2.ZERO)
	Gdt.assert_vector3(Vector3.ONE).is_equal_approx(Vector3.ONE)


func test_fail():
	Gdt.assert_that(1).is_not_null().is_equal_to(2, "own text")  # fails: own text
	Gdt.assert_that(1).has_size(1)  # fails: expected a collection
	Gdt.assert_that([1]).is_empty()  # fails: a size of 0, got 1
	Gdt.assert_that([]).is_not_empty()  # fails: a size > 0
	Gdt.assert_int(1).is_even()  # fails: to be even
	Gdt.assert_int(null).is_odd()  # fails: to be odd
	Gdt.assert_float(0.000005).is_equal_approx(0.0)  # fails: within
	Gdt.assert_float(1.0).is_nan()  # fails: NaN
	Gdt.assert_float(1.0).is_inf()  # fails: infinite
	Gdt.assert_str("Hello").not_contains_ignoring_case("ELL")  # fails: not to contain
	Gdt.assert_str("Hello").is_equal_ignoring_case("help")  # fails: to equal
	Gdt.assert_str("Hello").matches("^e")  # fails: to match
	Gdt.assert_array([1]).contains([1, 2])  # fails: to contain 2
	Gdt.assert_array([1]).not_contains([3, 1])  # fails: not to contain 1
	Gdt.assert_array([1, 2]).contains_exactly([2, 1])  # fails: [0]: expected 2, got 1
	Gdt.assert_array([1, 1, 2]).contains_exactly_in_any_order([1, 2, 2])  # fails: missing [2], extra [1]
	Gdt.assert_dict({"a": 1}).contains_keys(["b"])  # fails: to contain "b"
	Gdt.assert_dict({"a": 1}).contains_key_value("a", 2)  # fails: expected 2, got 1
	Gdt.assert_dict({}).contains_key_value("a", null)  # fails: to contain "a"
	Gdt.assert_object(null).is_instanceof(Node)  # fails: an instance of


func test_files():
	var folder := create_temp_dir("saves")
	assert_file(folder).exists().is_directory().is_empty()
	FileAccess.open(folder + "/.slot", FileAccess.WRITE).store_string("level 3")
	assert_file(folder + "/.slot").exists().is_file().has_content("level")
	assert_file(folder).is_empty()  # fails: an empty file or folder
	assert_file(folder).is_file()  # fails: be a file
	assert_file(folder + "/.slot").is_directory()  # fails: be a folder
	assert_file(folder + "/.slot").has_content("level 4")  # fails: contains "level 4"
	assert_file(create_temp_dir("saves")).is_empty()
	delete_temp_dir("saves")
	assert_file(folder).exists()  # fails: to exist
	create_temp_dir("../up")  # fails: cannot name a temporary folder
	delete_temp_dir("")  # fails: cannot name a temporary folder


func test_removing_a_temporary_folder_follows_no_link():
	var kept := create_temp_dir("kept")
	FileAccess.open(kept + "/file", FileAccess.WRITE).close()
	var folder := create_temp_dir("doomed")
	DirAccess.open(folder).create_link(kept, folder + "/link")
	delete_temp_dir("doomed")
	assert_false(DirAccess.dir_exists_absolute(folder))
	assert_file(kept + "/file").exists()
