use crate::verdicts::script_project;

#[test]
fn a_runaway_allocation_fails_its_test_and_the_rest_run() {
    let project = script_project(&[(
        "a",
        "func test_hoards():
\tvar hoard = []
\tfor round in 200:
\t\thoard.append('x'.repeat(1000000))
\t\tOS.delay_msec(1)
\tOS.delay_msec(3000)
func test_next(): assert_true(true)",
    )]);
    let run = project.test_both_ways(&["--memory-limit", "400"]);
    run.exits(1).has("test_hoards", "fail", "limit of 400 MB; if it needs more, raise --memory-limit");
    run.passed("test_next");
    project.test(&["--memory-limit", "1"]).exits(2).says("while booting").says("memory_limit_mb");
}

#[test]
fn an_endless_repeat_is_refused() {
    let project = script_project(&[("a", "func test_a(): assert_true(true)")]);
    project.run(&["--repeat", "1000000000"]).exits(2).says("at most --repeat 1000000");
}
