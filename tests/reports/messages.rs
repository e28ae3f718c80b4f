use serde_json::{Value, json};

use super::with_suite;

#[test]
fn a_warning_from_before_the_run_reaches_every_report() {
    let sandbox = with_suite("func ftest_a():\n\tassert_true(true)\nfunc test_b():\n\tassert_true(true)\n");
    let text = "res://test/a.gd has an ftest_ function, so its other tests do not run";
    let warning = json!({"level": "warning", "text": text});
    let times_in =
        |document: &Value| document["messages"].as_array().unwrap().iter().filter(|it| **it == warning).count();

    let run = sandbox.test(&["--reporter", "json", "--html-report", "run.html"]);
    assert_eq!(run.stderr.matches(&format!("gdextest: warning: {text}\n")).count(), 1, "{run}");
    assert_eq!(times_in(&run.json), 1);
    let events: Vec<Value> = run.stdout.lines().map(|line| serde_json::from_str(line).unwrap()).collect();
    assert!(events.contains(&json!({"kind": "message", "level": "warning", "text": text})), "{run}");
    assert_eq!(events.last().unwrap()["kind"], "summary");
    assert!(sandbox.read("run.html").contains(&warning.to_string()));

    sandbox.write("a.json", run.json.to_string()).write("b.json", run.json.to_string());
    let merged = sandbox.run(&["report", "a.json", "b.json", "--html-report", "merged.html"]);
    assert_eq!(times_in(&serde_json::from_str(&merged.stdout).unwrap()), 1);
    assert!(sandbox.read("merged.html").contains(&warning.to_string()));
}

#[test]
fn the_error_that_ends_a_run_is_an_event_that_the_next_run_clears() {
    let sandbox = super::passing();
    for _ in 0..2 {
        sandbox.run(&["--output-dir", "events", "--filter", "nothing"]).exits(4);
        let files = sandbox.files();
        let (_, last) = files.iter().rfind(|(path, _)| path.starts_with("events")).unwrap();
        assert_eq!(serde_json::from_slice::<Value>(last).unwrap()["level"], "error");
    }
}
