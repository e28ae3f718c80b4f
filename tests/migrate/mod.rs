//! `migrate`, judged by running what it writes.

use serde_json::Value;

use crate::support::{Run, Sandbox};

const OUT: &str = ".gdtest_rewrite/gut";

/// The name of each sample test holds the outcome that it has under its own framework, and says if a script error
/// is the cause.
fn assert_outcomes_are_kept(run: &Run, tests: usize) {
    for result in run.results() {
        let (_, rest) = result["name"].as_str().unwrap().split_once("test_").unwrap_or_else(|| panic!("{run}"));
        assert_eq!(result["status"], rest.split('_').next().unwrap(), "{result:#}");
        let failures = result["failures"].to_string();
        let is_broken = ["not migrated", "Invalid", "Nonexistent"].iter().any(|text| failures.contains(text));
        assert_eq!(is_broken, rest.contains("script_error"), "{result:#}");
    }
    assert_eq!(run.results().len(), tests, "{run}");
}

fn gut_project(suite: &str) -> Sandbox {
    let sandbox = Sandbox::godot_project();
    sandbox.write("test/test_a.gd", suite);
    sandbox
}

fn report(sandbox: &Sandbox) -> Value {
    serde_json::from_str(&sandbox.read(&format!("{OUT}/gut_migration_report.json"))).unwrap()
}

#[test]
fn gut_tests_keep_their_outcomes_beside_and_over_the_originals() {
    let sandbox = Sandbox::copy_of("testdata/migrate/gut");
    let originals = sandbox.files();
    sandbox.run(&["migrate", "gut"]).exits(0).says("converted 8 script(s)").says("0 with open points");
    assert!(originals.iter().all(|(path, contents)| sandbox.files()[path] == *contents));
    let copies = ["doors", "class_stubs", "doubles", "groups", "only_groups", "rules", "skipped_script"]
        .map(|name| format!("{OUT}/test/test_{name}.gd"));
    assert_outcomes_are_kept(&sandbox.test(&copies.each_ref().map(String::as_str)), 101);
    sandbox.copy(&sandbox.root.join(OUT).join("test"), "test");
    assert_outcomes_are_kept(&sandbox.test_both_ways(&[]), 101);
}

#[test]
fn gdunit4_tests_keep_their_outcomes() {
    let sandbox = Sandbox::copy_of("testdata/migrate/gdunit4");
    // The compat scripts must not mistake these for their own.
    for name in ["Fuzzer", "Values", "Runner", "Check"] {
        sandbox.write(format!("{name}.gd"), format!("class_name {name}\n"));
    }
    sandbox.run(&["migrate", "gdunit4", "res://test", "--out", "new"]).exits(0).says("0 with open points");
    let copy = sandbox.read("new/test/DoorTest.gd");
    assert!(copy.contains("extends GdTestCompatGdUnit\n") && !copy.contains("class_name"), "{copy}");
    let copies = ["new/test/DoorTest.gd", "new/test/DoublesTest.gd", "new/test/RulesTest.gd"];
    assert_outcomes_are_kept(&sandbox.test_both_ways(&copies), 86);
}

#[test]
fn copies_that_the_first_release_wrote_keep_their_outcomes() {
    let sandbox = Sandbox::copy_of("testdata/migrate/gut");
    sandbox.write(
        "old/test_a.gd",
        "extends GdTest\nconst Door = preload(\"res://door.gd\")\n\
         func test_pass_stub_of_a_class():\n\tvar early = GdtGut.double(Door).new()\n\
         \tGdtGut.stub_class(Door, func(each: Object) -> void: stub(each, \"price\", 3))\n\
         \tassert_eq([early.price(0), GdtGut.partial_double(Door).new().price(0)], [3, 3])\n\
         func test_fail_stub_has_ended():\n\tassert_eq(GdtGut.double(Door).new().price(0), 3)\n\
         func test_pass_wait():\n\tassert_false(await GdtGut.wait_until(func(): return false, 0.02))\n",
    );
    assert_outcomes_are_kept(&sandbox.test(&["old/test_a.gd"]), 3);
}

#[test]
fn only_calls_with_an_exact_equivalent_become_plain_gdextest() {
    let body = [
        ("assert_eq(a, 1, \"one\")", "assert_eq(a, 1, \"one\")"),
        ("assert_false(a)", "assert_eq(a, false)"),
        ("fail_test(str(autoqfree(a)))", "fail(str(autofree(a)))"),
        ("assert_signal_emitted(a, \"hit\")", "assert_signal_emitted(a, \"hit\")"),
        ("var d = double(Door).new()", "var d = GdtGut.double(Door).new()"),
        ("await yield_for(0.5)  # yield_for(1)", "await GdtGut.wait_seconds(0.5)  # yield_for(1)"),
        ("assert_true(a == b.c)", "assert_true(a == b.c)"),
        ("door.add_child(\"é fail_test()\")", "door.add_child(\"é fail_test()\")"),
    ];
    let script =
        |base: &str, lines: [&str; 8]| format!("extends {base}\r\nfunc test_é():\r\n\t{}\r\n", lines.join("\r\n\t"));
    let sandbox = gut_project(&format!("\u{feff}{}", script("GutTest", body.map(|line| line.0))));
    sandbox.run(&["migrate", "gut", "test/test_a.gd"]).exits(0);
    let hook = "\r\n\r\nfunc before_each() -> void:\r\n\tGdtGut.begin_test()\r\n";
    assert_eq!(sandbox.read(&format!("{OUT}/test/test_a.gd")), script("GdTest", body.map(|line| line.1)) + hook);
    let file = &report(&sandbox)["files"][0];
    assert!(file["status"] == "candidate_for_execution" && file["rewritten"][1]["line"] == 4, "{file:#}");
}

#[test]
fn what_cannot_be_converted_is_flagged_and_fails_only_its_own_tests() {
    let sandbox = gut_project(
        "extends GutTest\nfunc test_blocked():\n\tvar summary := get_summary()\n\tassert_null(summary)\n\
         func test_fine():\n\tassert_eq(1, 1)\n\
         class TestFrames extends GutTest:\n\tfunc _process(_delta):\n\t\tfail_test(\"no\")\n\
         \tfunc test_needs_frames():\n\t\tpass_test(\"yes\")\n",
    );
    sandbox.run(&["migrate", "gut"]).exits(0).says("1 with open points");
    let report = report(&sandbox);
    let blocked = &report["files"][0]["blocked"];
    assert_eq!([&blocked[0]["line"], &blocked[1]["line"], &report["summary"]["blocked_patterns"]], [3, 8, 2]);
    assert_eq!(report["files"][0]["status"], "rewrite_incomplete");
    assert!(sandbox.read(&format!("{OUT}/gut_migration_report.md")).contains("Line 3, blocked: `get_summary`"));
    let copy = format!("{OUT}/test/test_a.gd");
    assert!(sandbox.read(&copy).lines().nth(1).unwrap().starts_with("# line 3, blocked: get_summary"));
    let run = sandbox.test(&[&copy]);
    run.has("test_blocked", "fail", "get_summary was not migrated").passed("test_fine");
    run.has("describe_Frames/test_needs_frames", "fail", "_process was not migrated");
}

#[test]
fn a_helper_that_wants_the_old_base_class_fails_only_the_tests_that_use_it() {
    let sandbox = gut_project(
        "extends GutTest\nfunc test_lends():\n\tload(\"res://helper.gd\").check(self)\nfunc test_fine():\n\tpass_test(\"\")\n",
    );
    sandbox.write("gut_test.gd", "class_name GutTest\nextends Node\n");
    sandbox.write("helper.gd", "static func check(_suite: GutTest):\n\tpass\n");
    sandbox.run(&["migrate", "gut"]).exits(0);
    assert_eq!(report(&sandbox)["files"][0]["blocked"][0]["line"], 3);
    let run = sandbox.test(&[&format!("{OUT}/test/test_a.gd")]);
    run.has("test_lends", "fail", "self was not migrated").passed("test_fine");
}

/// GUT would blame whichever test waits next.
#[test]
fn an_error_that_a_gut_test_defers_fails_it() {
    let sandbox = gut_project("extends GutTest\nfunc test_a():\n\t(func(): push_error(\"late\")).call_deferred()\n");
    sandbox.run(&["migrate", "gut"]).exits(0);
    sandbox.test(&[&format!("{OUT}/test/test_a.gd")]).has("test_a", "fail", "late");
}

#[test]
fn neither_originals_nor_edited_copies_are_lost() {
    let sandbox = gut_project("extends GutTest\n");
    let copy = format!("{OUT}/test/test_a.gd");
    sandbox.run(&["migrate", "gut", "--out", ".", "--force"]).exits(2).says("would replace the original");
    sandbox.run(&["migrate", "gut"]).exits(0);
    sandbox.write("test/test_a.gd", "extends GutTest\n# newer\n").run(&["migrate", "gut"]).exits(0);
    sandbox.write(&copy, "edited").run(&["migrate", "gut"]).exits(2).says("--force");
    assert_eq!(sandbox.read(&copy), "edited");
    sandbox.run(&["migrate", "gut", "--force"]).exits(0);
    assert!(sandbox.read(&copy).contains("# newer"));
}

#[test]
fn says_when_there_is_nothing_to_convert_or_a_run_would_miss_it() {
    let sandbox = gut_project("extends Node\n# extends GutTest\n");
    sandbox.run(&["migrate", "gut"]).exits(2).says("extends GutTest");
    sandbox.run(&["migrate", "gut", "missing"]).exits(2).says("cannot open missing");
    sandbox.write("specs/a.gd", "extends GutTest\nfunc test_a():\n\tpass\n");
    sandbox.write(".gdextest.toml", "[gdextest.test]\ninclude = ['test/*.gd']\n");
    sandbox.run(&["migrate", "gut"]).exits(0).says("does not look for tests at specs/a.gd");
}
