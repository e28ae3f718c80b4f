use super::project_with_addon;
use crate::support::{Run, Sandbox, checkout};

const PASSING: &str = "extends GdUnitTestSuite\nfunc test_it(): assert_bool(true).is_true()\n";
const SETTINGS: &str = r#"
[gdunit4]
hooks/session_hooks=Dictionary[String, bool]({"res://session_hook.gd": true})
report/godot/push_error=true
report/godot/script_error=false
settings/test/flaky_check_enable=true
"#;

fn sample_project() -> Sandbox {
    let project = project_with_addon("GDUNIT4_ADDON", "gdUnit4");
    project.copy(&checkout().join("testdata/hosted/gd_unit"), "");
    project
}

#[track_caller]
fn has_gd_units_outcomes(run: &Run) {
    let basics = ["passes", "sets[0]", "sets[2]", "fuzzed", "expects_a_failure"];
    let errors = ["pushes_an_error", "expects_a_pushed_error", "expects_a_script_error"];
    for test in basics.iter().chain(&errors).chain(&["waits", "follows_a_timeout"]).map(|name| format!("test_{name}")) {
        assert!(run.passed(&test).result(&test)["marks"][0].is_null(), "{test} has a mark in {run}");
    }
    run.exits(1)
        .has("test_fails", "fail", "basics_test.gd:21 Expecting:\n 'the green fox'\n but was\n 'the brown fox'")
        .has("test_sets[1]", "fail", "in test_sets:1 (1, 2)")
        .has("test_fuzzed_fails", "fail", "test iterations")
        .has("test_has_a_script_error", "fail", "errors_test.gd:16 Invalid call")
        .has("test_expects_an_error_in_vain", "fail", "push_error() is called")
        .has("test_times_out", "fail", "timed out after 50ms")
        .passed("test_may_time_out")
        .has("res://test/heir_test.gd::test_inherited", "fail", "res://test/base.gd:6")
        .has("res://test/skipped_test.gd::test_one", "skipped", "");
    assert_eq!(run.has("test_skipped", "skipped", "").result("test_skipped")["reason"], "not today");
    assert_eq!(run.passed("test_leaves_an_orphan").result("test_leaves_an_orphan")["marks"][0], "leaky");
    assert_eq!(run.results().len(), 21, "{run}");
}

#[test]
#[ignore = "needs GDUNIT4_ADDON"]
fn gd_unit_decides_each_outcome() {
    let project = sample_project();
    let before = project.files();
    has_gd_units_outcomes(&project.test(&["test"]));
    has_gd_units_outcomes(&project.test(&["test", "--isolation=none", "--jobs=1", "--shuffle", "--seed=1"]));
    assert_eq!(project.files(), before);

    let case = project.test(&["res://test/basics_test.gd::test_sets[1]", "--isolation=test"]);
    assert_eq!(case.has("test_sets[1]", "fail", "(1, 2)").results().len(), 1, "{case}");
}

#[test]
#[ignore = "needs GDUNIT4_ADDON"]
fn gd_units_settings_hold_and_what_it_misses_fails() {
    let project = sample_project();
    project.write("project.godot", project.read("project.godot") + SETTINGS);
    project.write("trouble/broken_test.gd", "extends GdUnitTestSuite\nfunc test_it(): no_such_function()\n");
    let run = project.test(&["configured", "trouble", "test/errors_test.gd"]);
    run.passed("test_follows_the_session_hook")
        .says("the session is over")
        .has("test_pushes_an_error", "fail", "errors_test.gd:11 only logged")
        .passed("test_expects_a_pushed_error")
        .has("test_has_a_script_error", "fail", "cut test_has_a_script_error() short. gdUnit4 would have ignored it")
        .has("res://trouble/broken_test.gd::(load)", "fail", "gdUnit4 would have ignored this")
        .has("res://trouble/hooks_test.gd::(before_all)", "fail", "hooks_test.gd:7 in before")
        .has("res://trouble/hooks_test.gd::(after_all)", "fail", "hooks_test.gd:11 in after")
        .has("test_unprepared", "fail", "cut before_test() short")
        .has("test_no_sets", "fail", "no parameter set")
        .has("test_quits", "crashed", "quit()")
        .has("test_quits", "crashed", "gdUnit4 would have ended here")
        .has("test_crashes", "crashed", "gdUnit4 would have ended here")
        .passed("test_survives");
    assert_eq!(run.passed("test_is_flaky").result("test_is_flaky")["marks"][0], "flaky");
    assert!(!project.exists("reports"));
}

#[test]
fn a_gd_unit_that_cannot_run_is_a_setup_error() {
    let project = Sandbox::godot_project();
    project.write("spec/door.gd", PASSING).run(&["list"]).exits(0).says("res://spec/door.gd::test_it");
    project.test(&[]).exits(2).says("no addons/gdUnit4/plugin.cfg").says("6.0 or later");
    project.write("addons/gdUnit4/plugin.cfg", "[plugin]\nversion=\"4.2.0\"\n");
    project.test(&[]).exits(2).says("is gdUnit4 4.2.0");
    project.write("addons/gdUnit4/plugin.cfg", "[plugin]\nversion=\"9.0.0\"\n");
    project.test(&[]).exits(2).says("cannot run gdUnit4 9.0.0 on Godot 4.").says("no class GdUnitTestSuite");
}
