//! `testdata/stored_files` is a project as gdextest 0.1.0 (commit 2354187) left it after a run. Never refresh its files.

use serde_json::Value;

use crate::support::{Run, Sandbox, godot};

fn project() -> Sandbox {
    Sandbox::copy_of("testdata/stored_files")
}

fn test(project: &Sandbox, arguments: &[&str]) -> Run {
    // Where `CI` is set, a snapshot that is not found fails its test.
    project.test_with(arguments, |command| _ = command.arg("--godot").arg(godot()).env("CI", "1"))
}

fn merged(project: &Sandbox, file: &str) -> Value {
    serde_json::from_str(&project.run(&["report", file]).exits(1).stdout).unwrap()
}

/// Checks that `new` holds all that `old` does. It may have more fields.
#[track_caller]
fn assert_keeps(old: &Value, new: &Value, place: &str) {
    match old {
        Value::Object(fields) => {
            fields.iter().for_each(|(name, value)| assert_keeps(value, &new[name], &format!("{place}.{name}")));
        }
        Value::Array(items) => {
            assert_eq!(new.as_array().map(Vec::len), Some(items.len()), "{place}");
            items.iter().enumerate().for_each(|(at, item)| assert_keeps(item, &new[at], &format!("{place}[{at}]")));
        }
        _ => assert_eq!(old, new, "{place}"),
    }
}

// The stored config's compiler launcher is `env`.
#[cfg(unix)]
#[test]
fn its_config_and_value_snapshots_still_hold() {
    let project = project();
    let run = test(&project, &["test/values.gd", "selftests/own.gd"]);
    run.exits(0).passed("test_snapshots").passed("res://selftests/own.gd::summary");
    assert_eq!(run.json["seed"], 7);
    project.write("test/values.gd", project.read("test/values.gd").replace("1.5", "2.5"));
    test(&project, &["test/values.gd"]).exits(1).has("test_snapshots", "fail", "hero.gdsnap");
}

#[test]
fn its_json_loses_no_field() {
    let project = project();
    let mut old: Value = serde_json::from_str(&project.read("results.json")).unwrap();
    // Each merged file may have a seed of its own, so a merge has none.
    old.as_object_mut().unwrap().remove("seed");
    assert_keeps(&old, &merged(&project, "results.json"), "");
}

#[test]
fn its_junit_loses_no_result_message_or_output() {
    let project = project();
    let describe = |xml: &str| -> Vec<String> {
        let document = roxmltree::Document::parse(xml).unwrap();
        let describe_node = |node: roxmltree::Node| {
            let attributes = ["classname", "name", "type", "tests", "failures", "errors", "skipped"];
            let text = node.text().unwrap_or_default().trim();
            format!("{} {:?} {text}", node.tag_name().name(), attributes.map(|name| node.attribute(name)))
        };
        document.descendants().filter(roxmltree::Node::is_element).map(describe_node).collect()
    };
    let rewritten = project.run(&["aggregate", "results.xml"]);
    assert_eq!(describe(&rewritten.exits(1).stdout), describe(&project.read("results.xml")));
}

// The stored config's compiler launcher is `env`.
#[cfg(unix)]
#[test]
fn its_history_gives_the_failed_tests_and_the_trend() {
    let project = project();
    let run = test(&project, &["test/outcomes.gd", "--failed", "--html-report"]);
    let mut names = Vec::from_iter(run.exits(1).results().iter().map(|result| result["name"].as_str().unwrap()));
    names.sort();
    assert_eq!(names, ["test_crashes", "test_errors", "test_fails"]);
    let trend = &crate::reports::html::data(&project.read("gdtest-report.html"))["history"]["trend"];
    assert_eq!([&trend[0]["passed"], &trend[0]["failed"], &trend[1]["failed"]], [5, 4, 3]);
}
