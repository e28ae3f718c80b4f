use super::project_with_addon;
use crate::support::{Run, Sandbox, checkout};

const CHECKS: &str = "res://test/test_checks.gd";
const PASSING: &str = "extends GutTest\nfunc test_it(): pass_test(\"\")\n";

fn sample_project() -> Sandbox {
    let project = project_with_addon("GUT_ADDON", "gut");
    project.copy(&checkout().join("testdata/hosted/gut"), "");
    project
}

#[track_caller]
fn has_guts_outcomes(run: &Run) {
    let passing = ["hooks_ran_once", "double", "waits", "claims_an_error", "cases[0]", "first_case_fails[1]"];
    for test in passing.map(|name| format!("test_{name}")) {
        assert_eq!(run.passed(&test).result(&test)["marks"], run.result("test_cases[2]")["marks"], "{test}");
    }
    run.exits(1)
        .has("test_fails", "fail", "test_checks.gd:22 [1] expected to equal [2]:  one is not two")
        .has("test_inherited_fails", "fail", "res://test/contract.gd:5")
        .has("test_unclaimed_error_fails", "fail", "test_checks.gd:52 Unexpected Errors")
        .has("test_cases[1]", "fail", "params[1]")
        .passed("test_cases[2]")
        .has("test_first_case_fails[0]", "fail", "params[0]")
        .has("test_forgets_its_parameters", "fail", "use_parameters")
        .passed("test_defers_an_error")
        .has("test_waits_next", "fail", "<push_error>deferred")
        .has("test_pending", "skipped", "")
        .passed("TestInner/test_has_its_own_hooks")
        .has("(after_all)", "fail", "in TestInner.after_all: left untidy")
        .has("TestSkipped/test_never_runs", "skipped", "");
    assert_eq!(run.result("test_without_a_check")["marks"][0], "risky");
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn gut_decides_each_outcome_by_its_settings() {
    let project = sample_project();
    project.write("test/ours.gd", "extends GdTest\nfunc test_ours(): assert_true(true)\n");
    let before = project.files();
    let run = project.test(&["--filter=-*test_ours"]);
    has_guts_outcomes(run.says("passed over the tests in attic/test_old.gd"));
    assert_eq!(run.results().len(), 20, "{run}");
    assert_eq!(project.files(), before);

    // The autoload's error is only excused where every suite is GUT's.
    let shared = project.test(&["--isolation=none", "--jobs=1"]);
    has_guts_outcomes(shared.passed("test_ours").has("(startup)", "fail", "no controller found"));

    let case = project.test(&[&format!("{CHECKS}::test_cases[1]"), "--isolation=test"]);
    assert_eq!(case.has("test_cases[1]", "fail", "params[1]").results().len(), 1, "{case}");
    project.run(&["list"]).exits(0).says(&format!("{CHECKS}::TestInner/test_has_its_own_hooks"));
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn what_gut_misses_fails() {
    let project = sample_project();
    project.write("trouble/test_broken.gd", "extends GutTest\nfunc test_it(): no_such_function()\n");
    project
        .test(&["trouble", "--timeout=3000"])
        .has("res://trouble/test_broken.gd::(load)", "fail", "GUT would have ignored this")
        .has("test_after_a_broken_hook", "fail", "cut before_each() short; GUT would have ignored this")
        .passed("test_hangs[0]")
        .has("test_hangs[1]", "fail", "timed out")
        .passed("test_hangs[2]")
        .has("test_quits", "crashed", "quit()")
        .has("test_quits", "crashed", "GUT would have ended here")
        .has("test_hangs[1]", "fail", "GUT would have ignored this limit")
        .has("test_crashes", "crashed", "GUT would have ended here")
        .passed("test_survives")
        .has("res://trouble/test_trouble.gd::(after_all)", "fail", "set the exit code to 3");
}

#[test]
fn a_gut_that_cannot_run_is_a_setup_error() {
    let project = Sandbox::godot_project();
    project.write("test/test_a.gd", PASSING).test(&[]).exits(2).says("no GUT in res://addons/gut").says("9.4 to 9.7");
    project.write("addons/gut/gut.gd", "").write("addons/gut/utils.gd", "var v = VersionNumbers.new(\n'9.1.1')\n");
    project.test(&[]).exits(2).says("cannot drive GUT 9.1.1");
    project.write(".gutconfig.json", "{\"dirs\": [").test(&[]).exits(2).says("res://.gutconfig.json");
}

#[test]
fn gut_suites_are_found_with_and_without_settings() {
    let project = Sandbox::godot_project();
    project.write("spec/base.gd", "class_name OurBase\nextends GutTest\nfunc test_shared(): pass\n");
    project.write("spec/door_spec.gd", "extends OurBase\n").write("addons/kit/test/test_kit.gd", PASSING);
    project.write("test/test_a.gd", PASSING.replace("GutTest", "\"res://addons/gut/test.gd\""));
    let listed = |expected: &[&str]| {
        let run = project.run(&["list"]);
        let ids: Vec<_> = run.exits(0).stdout.split_whitespace().filter(|word| word.contains(".gd::")).collect();
        assert_eq!(ids, expected, "{run}");
    };
    listed(&["res://spec/door_spec.gd::test_shared", "res://test/test_a.gd::test_it"]);
    project.write(".gutconfig.json", "\u{feff}{\"dirs\": [\"res://addons/kit/test\", \"res://spec\",]}\r\n");
    listed(&["res://addons/kit/test/test_kit.gd::test_it"]);

    // An archive carries the settings, although the file is hidden.
    project.run(&["archive", "-o", "all.tgz"]).exits(0);
    let run = Sandbox::new().test(&["--archive", project.root.join("all.tgz").to_str().unwrap()]);
    run.exits(2).says("passed over the tests in spec/door_spec.gd");
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn migrate_lists_hook_scripts_and_shows_the_outcomes_that_differ() {
    let project = project_with_addon("GUT_ADDON", "gut");
    let suite = "extends GutTest\nfunc test_hook(): assert_true(Engine.has_meta(\"x\"))\n\
                 class TestInner extends GutTest:\n\tfunc test_cases(n = use_parameters([1, 2])): assert_eq(n, 1)\n";
    project.write("test/test_a.gd", suite).write("attic/test_b.gd", PASSING);
    project.write("hook.gd", "extends GutHookScript\nfunc run(): Engine.set_meta(\"x\", 1)\n");
    project.write(".gutconfig.json", r#"{"dirs": ["res://test"], "pre_run_script": "res://hook.gd"}"#);
    let run = project.run(&["migrate", "gut"]);
    run.exits(0).says("converted 1 script(s)").says("1 with open points");
    run.says("1 test(s) keep their outcome, and 1 differ").says("res://test/test_a.gd::test_hook: pass -> fail");
    assert!(project.read(".gdtest_rewrite/gut/test/test_a.gd").contains("res://hook.gd no longer runs"));
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn a_deferred_error_that_no_later_test_gets_fails_the_suite() {
    let project = project_with_addon("GUT_ADDON", "gut");
    let defers = "\t(func(): push_error('too late')).call_deferred()\n";
    let suites = [
        ("last", format!("{PASSING}func test_last():\n{defers}\tpass_test('')\n")),
        ("first", format!("{PASSING}func test_first():\n{defers}\tpass_test('')\nfunc test_next(): pass_test('')\n")),
        ("slow", format!("{PASSING}func test_slow():\n\tawait wait_seconds(0.2)\n{defers}\tpass_test('')\n")),
        ("hook", format!("{PASSING}func after_all():\n{defers}")),
    ];
    for (name, source) in &suites {
        project.write(format!("test/test_{name}.gd"), source);
    }
    let run = project.test(&[]);
    for (name, _) in &suites {
        run.has(&format!("res://test/test_{name}.gd::(after_all)"), "fail", "too late");
    }
    project.write(".gutconfig.json", r#"{"failure_error_types": ["engine", "gut"]}"#).test(&[]).exits(0);
}
