use crate::support::Sandbox;

#[test]
fn assert_is_soft_and_shows_its_operands() {
    let project = Sandbox::copy_of("testdata/gdscript_project/asserts");
    let run = project.test_both_ways(&[]);
    run.exits(1)
        .passed("test_true_conditions")
        .has("test_goes_on_after_a_failure", "fail", "res://test/asserts.gd:29")
        .has("test_goes_on_after_a_failure", "fail", "größe + 1 == 5")
        .has("test_goes_on_after_a_failure", "fail", "my message")
        .has("test_goes_on_after_a_failure", "fail", "größe in [1, 2]")
        .has("test_several_lines", "fail", "res://test/asserts.gd:35")
        .has("test_several_lines", "fail", "res://test/asserts.gd:42")
        .has("test_several_lines", "fail", "text.length() > 99")
        .has("test_after_an_await", "fail", "await slow_value() != 7")
        .has("test_forgets_to_await_its_helper", "fail", "res://test/asserts.gd:68 missing await")
        .passed("test_runs_its_helper_alongside");
    let comparison = run.result("test_goes_on_after_a_failure")["failures"][0].to_string();
    assert!(comparison.contains("left: 4") && comparison.contains("right: 5"), "{comparison}");

    let plain = project.test(&["--no-rewrite", "--filter", "test_goes_on"]);
    assert_eq!(plain.exits(1).results()[0]["failures"].as_array().unwrap().len(), 1, "{plain}");
}

#[test]
fn a_missing_await_fails_wherever_the_coroutine_is() {
    let project = Sandbox::copy_of("testdata/gdscript_project/unawaited");
    let run = project.test_both_ways(&["test/helpers.gd", "test/lambdas.gd", "test/indirect.gd", "test/hooks.gd"]);
    assert_eq!(run.exits(1).results().len(), 29, "{run}");
    for name in run.results().iter().map(|result| result["name"].as_str().unwrap()) {
        if name.contains("test_forgets") {
            run.has(name, "fail", "missing await");
        } else {
            assert_eq!(run.passed(name).result(name)["marks"], serde_json::Value::Null, "{run}");
        }
    }
}
