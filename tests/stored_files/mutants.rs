use super::suite;
use crate::support::{Run, Sandbox};

const SURVIVOR: &str = "mutant 1, line 1, `>=` to `>`";

fn project() -> Sandbox {
    let project = Sandbox::godot_project();
    project.write("age.gd", "static func is_adult(age): return age >= 18 and true\n");
    project.write("test/a.gd", suite("int(preload(\"../age.gd\").is_adult(30))"));
    project
}

#[test]
fn a_survivor_fails_every_report() {
    let project = project();
    let flags = ["--mutate", "age.gd", "--junit=r.xml", "--html-report=r.html"];
    let run = project.test_with(&flags, |command| _ = command.env("GITHUB_ACTIONS", "true"));
    run.exits(1)
        .has(SURVIVOR, "fail", "res://age.gd:1 the mutant survived")
        .passed("mutant 3, line 1, `true` to `false`");
    run.says("FAILED 4 tests, 2 passed, 2 failed").says("::error file=age.gd,line=1,");
    assert!(run.json["green"] == false && !run.stdout.contains("rerun:"), "{run}");
    assert!(project.read("r.xml").contains(r#"<testsuites tests="4" failures="2""#));
    assert!(project.read("r.html").contains("<title>Failed: "));
    project.write("r.json", run.json.to_string());
    for file in ["r.json", "r.xml"] {
        project.run(&["report", file]).exits(1).says(SURVIVOR);
    }

    let with_reporter = |name| project.run(&["--mutate", "age.gd", "--reporter", name]);
    with_reporter("tap").exits(1).says("1..4").says(&format!("not ok 2 - res://age.gd :: {SURVIVOR}"));
    let Run { stdout, .. } = with_reporter("json");
    assert!(stdout.contains(r#""kind":"test_fail""#) && stdout.lines().last().unwrap().contains(r#""green":false"#));
}

#[test]
fn a_run_without_a_mutant_that_compiles_exits_4_and_writes_no_report() {
    let project = project();
    project.write("none.gd", "var points := 0\n").write("test/b.gd", suite("preload(\"../text.gd\").A.length()"));
    project.write("text.gd", "const A := \"\" + \"a\"\n");
    for file in ["none.gd", "text.gd"] {
        let run = project.test(&["--mutate", file]);
        assert!(run.exits(4).says("no mutant was tested").json.is_null() && !run.stdout.contains("PASSED"), "{run}");
    }
}

#[test]
fn merging_only_skipped_tests_exits_4_and_writes_no_report() {
    let project = Sandbox::new();
    project.write("in.xml", r#"<testsuite><testcase name="a"><skipped/></testcase></testsuite>"#);
    project.run(&["report", "in.xml", "--json", "out.json"]).exits(4);
    assert!(!project.exists("out.json"));
}
