use crate::support::Sandbox;

const BASE: &str = "@abstract
extends GdTest
func inherited(n):
	assert(n > 0, \"from the base\")
";

const SUITE: &str = "extends \"base.gd\"
class Account:
	var balance := 0:
		set(value):
			assert(value >= 0, \"overdrawn\")
func share(n):
	assert(n > 0, \"needs a positive\")
	return 10 / n
func expect_refusal(text):
	assert_engine_error(text)
func unrelated():
	assert(1 == 2)
	assert(3 == 4)
func test_helper():
	share(0)
	assert_engine_error(\"needs a positive\")
func test_base():
	inherited(0)
	expect_refusal(\"from the base\")
func test_setter():
	Account.new().balance = -1
	assert_error_count(1)
func test_lambda():
	(func(): assert(false, \"inside\")).call()
	assert_engine_error(\"inside\")
func test_holds():
	share(1)
func test_unexpected():
	share(0)
func test_in_the_test_itself():
	assert(false, \"own\")
	assert_engine_error(\"own\")
func test_still_soft():
	unrelated()
";

#[test]
fn a_test_can_expect_the_assert_of_a_function_that_it_calls() {
    let project = Sandbox::godot_project();
    project.write("test/base.gd", BASE).write("test/a.gd", SUITE);
    let run = project.test(&["--deny", "risky"]);
    for name in ["test_helper", "test_base", "test_setter", "test_lambda", "test_holds"] {
        run.passed(name);
    }
    run.has("test_unexpected", "fail", "needs a positive").has("test_in_the_test_itself", "fail", "own");
    run.has("test_still_soft", "fail", "3 == 4");
}
