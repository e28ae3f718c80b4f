use serde_json::{Value, json};

use super::{every_outcome, passing};
use crate::support::Sandbox;

const EARLIER_JSON: &str = r#"{"totals":{"pass":1,"fail":1,"skip":0,"crashed":1},"results":[
 {"suite":"door","name":"opens","status":"pass","duration_ms":2,"retries":0,"failures":[]},
 {"suite":"door","name":"slams","status":"crashed","duration_ms":0,"retries":0,"failures":[]}]}"#;
const EARLIER_JUNIT: &str = r#"<?xml version="1.0" encoding="UTF-8"?>
<testsuites><testsuite name="gdtest" tests="2" failures="1" errors="0" time="0.500">
<testcase classname="res://test/a.gd" name="test_a" time="0.250000"/>
<testcase classname="res://test/b.gd" name="test_b" time="0.250000"><failure message="1 &lt; 2"/></testcase>
</testsuite></testsuites>"#;

fn totals(document: &str) -> Value {
    serde_json::from_str::<Value>(document).unwrap()["totals"].clone()
}

#[test]
fn shards_merge_only_as_a_whole_set() {
    let sandbox = every_outcome();
    for index in 0..2 {
        sandbox.run(&[
            &format!("--shard={index}/2"),
            &format!("--json=s{index}.json"),
            &format!("--junit=s{index}.xml"),
        ]);
    }
    for inputs in [&["s*.json"][..], &["s*.xml"], &["s0.json", "s1.xml"]] {
        let run = sandbox.run(&[&["report"], inputs].concat());
        assert_eq!(totals(&run.exits(1).stdout), json!({"pass": 3, "fail": 4, "skip": 2, "crashed": 1}));
    }
    sandbox.write("all.json", EARLIER_JSON);
    sandbox.run(&["report", "s0.json", "--json", "all.json"]).exits(2).says("--shard 1/2 are missing");
    assert!(!sandbox.exists("all.json"));
    sandbox.run(&["aggregate", "s1.xml"]).exits(2).says("--shard 0/2 are missing");
    sandbox.run(&["report", "s*.json", "s1.xml"]).exits(2).says("--shard 1/2 is given twice");
}

#[test]
fn an_empty_partition_still_counts_towards_its_set() {
    let sandbox = passing();
    for number in 1..=3 {
        sandbox.run(&[&format!("--partition=count:{number}/3"), &format!("--junit=p{number}.xml")]).exits(0);
    }
    sandbox.run(&["aggregate", "p1.xml", "p2.xml"]).exits(2).says("--partition count:3/3 are missing");
    sandbox.run(&["aggregate", "p?.xml", "--output", "all.xml"]).exits(0);
    assert!(sandbox.read("all.xml").contains(r#"<testsuites tests="2" failures="0""#));
}

#[test]
fn reads_the_files_of_the_earlier_tools() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", format!("\u{feff}{}", EARLIER_JSON.replace('\n', "\r\n"))).write("b.xml", EARLIER_JUNIT);
    let run = sandbox.run(&["report", "a.json", "a.json", "b.xml", "--console", "--json", "all", "--junit", "all.xml"]);
    run.exits(1).says("FAILED res://test/b.gd::test_b").says("1 < 2").says("CRASHED door.slams");
    assert_eq!(totals(&sandbox.read("all")), json!({"pass": 3, "fail": 3, "skip": 0, "crashed": 2}));
    assert!(sandbox.read("all.xml").contains(r#"tests="6" failures="3" errors="0" skipped="0" time="0.504""#));
    assert!(sandbox.read("all.xml").contains(r#"<failure message="test failed""#));
}

#[test]
fn a_file_that_is_not_wholly_green_never_merges_to_green() {
    let sandbox = Sandbox::new();
    let pass = r#"{"suite":"a","name":"b","status":"pass","duration_ms":0,"retries":0,"failures":[]}"#;
    for (text, code) in [
        (format!(r#"{{"results":[{pass}]}}"#), 0),
        (format!(r#"{{"not_run":1,"results":[{pass}]}}"#), 1),
        (format!(r#"{{"interrupted":true,"results":[{pass}]}}"#), 1),
        (format!(r#"{{"totals":{{"fail":1}},"results":[{pass}]}}"#), 1),
        (r#"<testsuite errors="1"><testcase name="b"/></testsuite>"#.into(), 1),
        (r#"{"results":[]}"#.into(), 4),
        (format!(r#"{{"format_version":2,"results":[{pass}]}}"#), 2),
        (format!(r#"{{"results":[{}]}}"#, pass.replace("pass", "unheard of")), 2),
        (format!(r#"{{"results":[{pass}"#), 2),
        ("<html/>".into(), 2),
        (String::new(), 2),
    ] {
        sandbox.write("in", &text);
        for command in ["report", "aggregate"] {
            assert_eq!(sandbox.run(&[command, "in"]).code, code, "{command} {text}");
        }
    }
}

#[test]
fn inputs_must_exist_and_are_never_overwritten() {
    let sandbox = Sandbox::new();
    sandbox.write("a.json", EARLIER_JSON);
    sandbox.run(&["report", "a.json", "none*.json"]).exits(2).says("no file matches none*.json");
    sandbox.run(&["report", "*.json", "--json", "a.json"]).exits(2).says("both an input and an output");
    assert_eq!(sandbox.read("a.json"), EARLIER_JSON);
}
