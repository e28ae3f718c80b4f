use serde_json::Value;

use super::{every_outcome, passing};
use crate::support::{Run, Sandbox};

fn objects(lines: &str) -> Vec<Value> {
    lines.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

#[test]
fn tap_has_a_point_for_each_planned_test() {
    let run = every_outcome().test(&["--reporter", "tap"]);
    let lines: Vec<_> = run.exits(1).stdout.lines().collect();
    assert_eq!(lines[..2], ["TAP version 13", "1..9"]);
    let count = |start: &str| lines.iter().filter(|line| line.starts_with(start)).count();
    assert_eq!((count("ok "), count("not ok ")), (5, 4), "{run}");
    assert_eq!(lines.last().unwrap(), &"# pass=3 fail=2 error=2 pending=1 skipped=1 worker_crashes=1");
    run.says("it's \\# TODO");
}

#[test]
#[ignore = "needs prove and cat"]
fn prove_reads_the_tap() {
    let proved = |project: Sandbox| {
        project.write("results.tap", project.test(&["--reporter", "tap"]).stdout);
        Run::of(project.program("prove").args(["--exec", "cat", "results.tap"]))
    };
    proved(passing()).exits(0).says("Result: PASS");
    let red = proved(every_outcome());
    assert!(!red.exits(1).says("Tests: 9 Failed: 4").stdout.contains("Parse errors"), "{red}");
}

#[test]
fn junit_on_stdout_is_the_junit_file() {
    let sandbox = every_outcome();
    sandbox.write(".gdextest.toml", "[gdextest.test]\nreporter = \"junit\"\n");
    let run = sandbox.test(&["--junit", "out.xml"]);
    assert_eq!(run.exits(1).stdout, sandbox.read("out.xml"));
    let document = roxmltree::Document::parse(&run.stdout).unwrap();
    let count = |name: &str| document.descendants().filter(|node| node.has_tag_name(name)).count();
    assert_eq!(["testsuite", "testcase", "failure", "error", "skipped"].map(count), [1, 9, 2, 2, 2]);
    let mut messages = document.descendants().filter_map(|node| node.attribute("message"));
    assert!(messages.any(|message| message.starts_with("]]> <b>bold</b> 100%\nnot ok 9")), "{run}");
}

#[test]
fn json_events_follow_the_run() {
    let run = every_outcome().test(&["--reporter", "json"]);
    let events = objects(&run.exits(1).stdout);
    let of_test = |name: &str| -> Vec<_> { events.iter().filter(|event| event["name"] == name).collect() };
    let [start, end] = of_test("test_fails")[..] else { panic!("{run}") };
    assert_eq!([&start["kind"], &end["kind"], &end["file"]], ["test_start", "test_fail", "res://test/outcomes.gd"]);
    assert!(end["failures"][0].as_str().unwrap().contains("outcomes.gd:12"), "{end}");
    assert_eq!(of_test("test_errors").last().unwrap()["kind"], "test_error");
    assert!(events.iter().any(|event| event["kind"] == "worker_crashed"), "{run}");
    assert!(events.iter().any(|event| event["line"] == "printed by a passing test"), "{run}");
    let summary = events.last().unwrap();
    assert!(summary["kind"] == "summary" && summary["fail"] == 2 && summary["green"] == false, "{summary}");
}

#[test]
fn an_output_directory_holds_only_this_runs_events() {
    let sandbox = passing();
    sandbox
        .write("events/00000099.json", r#"{"kind": "summary", "worker_crashes": 0}"#)
        .write("events/mine.json", "mine");
    let run = sandbox.test(&["--reporter", "json", "--output-dir", "events"]);
    assert_eq!(run.exits(0).stdout, "");
    let files: Vec<_> = sandbox.files().into_iter().filter(|(path, _)| path.starts_with("events")).collect();
    let [first, .., last, mine] = &files[..] else { panic!("{files:?}") };
    assert!(first.0.ends_with("00000001.json") && mine.1 == b"mine" && !sandbox.exists("events/00000099.json"));
    assert_eq!(serde_json::from_slice::<Value>(&last.1).unwrap()["pass"], 2);
}

#[test]
fn lists_in_each_spelling() {
    let sandbox = passing();
    let expected = "# gdextest list: 2 tests selected\nres://test/a.gd::test_a\nres://test/a.gd::test_b\n";
    assert_eq!(sandbox.run(&["list"]).exits(0).stdout, expected);
    assert_eq!(sandbox.run(&["--list"]).exits(0).stdout, "res://test/a.gd :: test_a\nres://test/a.gd :: test_b\n");
    let listed = &objects(&sandbox.run(&["--list", "--reporter", "json"]).stdout)[1];
    let fields = ["kind", "file", "name", "id", "language"].map(|field| &listed[field]);
    assert_eq!(fields, ["test", "res://test/a.gd", "test_b", "res://test/a.gd::test_b", "gdscript"]);
    assert!(listed["line"] == 4 && listed["path"] == sandbox.root.join("test/a.gd").to_str().unwrap(), "{listed}");
}
