//! The reporters, fed with made-up results.

use std::io::Write;

use proptest::prelude::*;
use proptest::test_runner::RngSeed;
use serde_json::Value;

use super::events::EventStream;
use super::rerun::Shell;
use super::*;
use crate::model::results::{Attachment, Failure, FailureKind, Frame, Mark, Shard, Status, TestResult};

fn result(name: &str, status: Status) -> TestResult {
    TestResult { suite: "door".into(), name: name.into(), status, duration_us: 1500, ..TestResult::default() }
}

fn failure(message: &str) -> Failure {
    Failure { file: "tests/door.cpp".into(), line: 9, ..Failure::new(FailureKind::Assertion, message) }
}

fn comparison(expected: &str, actual: &str) -> Failure {
    Failure { expected: Some(expected.into()), actual: Some(actual.into()), ..failure("level 10 differs") }
}

fn script(name: &str, status: Status) -> TestResult {
    let path = "res://test/a.gd";
    TestResult {
        suite: path.into(),
        file: path.into(),
        line: 3,
        language: stored::language_of(path),
        ..result(name, status)
    }
}

fn record(results: Vec<TestResult>) -> RunRecord {
    RunRecord { results, ..RunRecord::default() }
}

fn one_of_each() -> RunRecord {
    let stack = vec![Frame { function: "Door::open()".into(), file: "src/door.cpp".into(), line: 4 }];
    record(vec![
        result("opens", Status::Pass),
        TestResult {
            failures: vec![comparison("1", "2"), failure("second")],
            output: "\x1b[31mcreak\x1b[0m\n::error::not a command\n".into(),
            ..result("locks[a b]", Status::Fail)
        },
        TestResult {
            failures: vec![Failure { stack, ..Failure::new(FailureKind::Crash, "SIGSEGV") }],
            ..result("slams", Status::Crashed)
        },
        TestResult { reason: "no audio".into(), ..result("creaks", Status::Skipped) },
        TestResult {
            marks: vec![Mark::Leaky],
            notes: vec!["1 node remains".into()],
            ..script("test_leak", Status::Pass)
        },
        TestResult { marks: vec![Mark::Flaky], retries: 2, ..script("test_flaky", Status::Pass) },
        TestResult { marks: vec![Mark::Pending], reason: "later".into(), ..script("test_later", Status::Skipped) },
        TestResult {
            failures: vec![Failure::new(FailureKind::Timeout, "timed out")],
            ..script("test_x[# TODO]", Status::Fail)
        },
    ])
}

fn written(record: &RunRecord, write: fn(&Report, &mut dyn Write) -> std::io::Result<()>) -> String {
    let mut bytes = Vec::new();
    write(&Report::of(record), &mut bytes).unwrap();
    String::from_utf8(bytes).unwrap()
}

fn console(record: &RunRecord) -> String {
    let mut pretty = Pretty::new(Rerun(vec!["gdextest".into(), "test".into()]), Default::default());
    let mut text = pretty.event(&Event::RunStarted { tests: record.results.len() });
    text.extend(record.results.iter().map(|result| pretty.event(&Event::TestFinished(result.clone()))));
    let mut bytes = text.into_bytes();
    pretty.finish(&Report::of(record), &mut bytes).unwrap();
    text::uncolored(&String::from_utf8(bytes).unwrap())
}

fn events(record: &RunRecord) -> Vec<Value> {
    let mut stream = EventStream::default();
    let mut text: String =
        record.results.iter().map(|result| stream.event(&Event::TestFinished(result.clone())).unwrap()).collect();
    text += &stream.finish(&Report::of(record)).unwrap();
    text.lines().map(|line| serde_json::from_str(line).unwrap()).collect()
}

/// The changed pieces are in «».
fn diff_text(expected: &str, actual: &str) -> String {
    let piece = |(differs, text): &(bool, String)| if *differs { format!("«{text}»") } else { text.clone() };
    let line = |line: &diff::Line| format!("{} {}\n", line.sign, line.pieces.iter().map(piece).collect::<String>());
    diff::of(&comparison(expected, actual)).iter().map(line).collect()
}

#[test]
#[cfg(unix)]
fn console_shows_every_kind_of_result() {
    insta::assert_snapshot!(console(&one_of_each()));
}

#[test]
fn tap_shows_every_kind_of_result() {
    insta::assert_snapshot!(written(&one_of_each(), tap::write));
}

#[test]
fn junit_shows_every_kind_of_result() {
    insta::assert_snapshot!(written(&one_of_each(), junit::write));
}

#[test]
fn events_tell_the_outcomes_apart() {
    let events = events(&one_of_each());
    let kinds: Vec<_> = events.iter().map(|event| event["kind"].as_str().unwrap()).collect();
    let expected =
        "test_pass test_fail test_error worker_crashed test_skip test_pass test_pass test_pending test_error summary";
    assert_eq!(kinds.join(" "), expected);
    let counts = ["pass", "fail", "error", "pending", "skipped", "worker_crashes"].map(|name| &events[9][name]);
    assert_eq!(counts, [3, 1, 2, 1, 1, 1]);
}

#[test]
fn json_counts_crashes_as_failures_and_reads_back() {
    let text = written(&one_of_each(), json::write);
    let totals = &serde_json::from_str::<Value>(&text).unwrap()["totals"];
    assert_eq!(*totals, serde_json::json!({"pass": 3, "fail": 3, "skip": 2, "crashed": 1}));
    assert_eq!(json::read(&text).unwrap().record.results, one_of_each().results);
}

#[test]
fn junit_survives_being_merged() {
    let shard =
        Some(Shard { scheme: "hash".into(), index: 1, count: 3, division: "ab12".into(), engine: "4.5".into() });
    for results in [one_of_each().results, Vec::new()] {
        let original = RunRecord { shard: shard.clone(), ..record(results) };
        let read = junit::read(&written(&original, junit::write)).unwrap().record;
        let outcomes = |record: &RunRecord| -> Vec<_> {
            record.results.iter().map(|each| (each.id(), each.status, outcome::Outcome::of(each))).collect()
        };
        assert_eq!((outcomes(&read), &read.shard), (outcomes(&original), &shard));
    }
}

#[test]
fn attachments_are_stored_linked_and_merged() {
    let directory = tempfile::tempdir().unwrap();
    let folder = Utf8Path::from_path(directory.path()).unwrap();
    let shot = Attachment { name: "The door".into(), media_type: "image/png".into(), path: folder.join("a&b.png") };
    let attachments = vec![shot.clone()];
    let original = record(vec![TestResult { attachments, output: "creak".into(), ..result("opens", Status::Fail) }]);
    let merged = |name: &str, text: String| {
        std::fs::write(folder.join(name), text).unwrap();
        merge::merge(&[folder.join(name)]).unwrap().results.remove(0)
    };
    assert_eq!(merged("r.json", written(&original, json::write)), original.results[0]);

    let xml = written(&original, junit::write);
    assert!(xml.contains("creak&#10;[[ATTACHMENT|") && xml.contains("a&amp;b.png]]&#10;</system-out>"), "{xml}");
    let from_junit = merged("r.xml", xml);
    assert_eq!((&*from_junit.output, &from_junit.attachments[0].path), ("creak\n", &shot.path));

    html::write_merged(&folder.join("r.html"), &Report::of(&original)).unwrap();
    let page = std::fs::read_to_string(folder.join("r.html")).unwrap();
    assert!(page.contains(r#""name":"The door""#) && page.contains(r#""path":"a&b.png""#));
}

#[test]
fn an_incomplete_run_is_red_in_every_format() {
    for (not_run, interrupted) in [(2, false), (0, true)] {
        let record = RunRecord { not_run, interrupted, ..record(vec![result("opens", Status::Pass)]) };
        assert!(console(&record).contains("\nFAILED"));
        assert!(written(&record, tap::write).contains("\nnot ok 2"));
        assert!(written(&record, junit::write).contains(r#"<testsuites tests="2" failures="1""#));
        assert!(written(&record, json::write).contains(r#""fail": 1"#));
        assert_eq!(events(&record).last().unwrap()["error"], 1);
    }
}

#[test]
fn a_large_run_lists_only_what_needs_attention() {
    let many = |status| (0..10_000).map(move |number| result(&format!("t{number}"), status));
    let text = console(&record(many(Status::Pass).chain(many(Status::Skipped)).chain(one_of_each().results).collect()));
    assert!(text.lines().count() < 70, "{text}");
    assert!(text.contains("✗ door.locks") && text.contains("leaky") && text.contains("10001 skipped"), "{text}");
}

#[test]
fn short_values_get_no_diff() {
    assert_eq!(diff_text("[1, 2]", "[1, 3]"), "");
}

#[test]
fn a_diff_reveals_what_cannot_be_seen() {
    assert_eq!(diff_text("a\r\nb", "a\nb"), "- a«\\r»\n+ a«»\n  b\n");
    assert_eq!(diff_text("a b\n", "a\u{a0}b\n"), "- a« »b\n+ a«\\u{a0}»b\n  \n");
}

#[test]
fn a_diff_splits_string_literals_at_their_line_breaks() {
    assert_eq!(diff_text(r#""a\\n\nb""#, r#""a\\n\nc""#), "  \"a\\\\n\\n\n- «b»\"\n+ «c»\"\n");
}

#[test]
fn a_diff_finds_the_change_in_a_long_line() {
    let line = |middle| format!("{0}{middle}{0}", "é".repeat(5000));
    let shown = |sign, middle| format!("{sign} …{0}«{middle}»{0}…\n", "é".repeat(40));
    assert_eq!(diff_text(&line("x"), &line("y")), shown('-', "x") + &shown('+', "y"));
}

#[test]
fn a_diff_finds_the_element_of_a_container() {
    let numbers =
        |odd_one| (0..100).map(|n| if n == 50 { odd_one } else { n }.to_string()).collect::<Vec<_>>().join(", ");
    for (open, close) in [("[", "]"), ("{", "}"), ("PackedInt32Array(", ")"), ("Array[int]([", "])")] {
        let text = diff_text(&format!("{open}{}{close}", numbers(50)), &format!("{open}{}{close}", numbers(7)));
        let changed: Vec<_> =
            text.lines().filter(|line| line.contains('«')).map(|line| line.replace(' ', "")).collect();
        assert_eq!((changed, text.lines().count()), (vec!["-«50»".to_owned(), "+«7»".to_owned()], 10), "{text}");
    }
    let text = diff_text(
        r#"{"a, [b": Vector2(1, 2), "list": [1, 2, 3, 4]}"#,
        r#"{"a, [b": Vector2(1, 3), "list": [1, 2, 3, 4]}"#,
    );
    assert!(text.contains(r#"-   "a, [b": Vector2(1, «2»)"#), "{text}");
}

#[test]
fn rerun_commands_are_quoted_for_each_shell() {
    let words = ["gdextest", "res://a.gd::test_x[it's $5]"];
    assert_eq!(shlex::split(&Shell::Posix.join(words)).unwrap(), words);
    assert_eq!(Shell::Windows.join(words), "gdextest 'res://a.gd::test_x[it''s $5]'");
}

#[test]
fn a_configured_log_replaces_only_a_log_inside_the_project() {
    let directory = tempfile::tempdir().unwrap();
    let root = camino::Utf8PathBuf::try_from(dunce::canonicalize(directory.path()).unwrap()).unwrap();
    for (name, text) in [
        ("notes.txt", "mine"),
        ("old.log", "gdextest: godot output"),
        ("my.log", "a diary"),
        ("engine.txt", "Godot Engine v4.5"),
    ] {
        std::fs::write(root.join(name), text).unwrap();
    }
    let is_accepted = |path| engine_log::configured_path(&root, &root.join(path)).is_ok();
    assert_eq!(["new/out.txt", "old.log", "engine.txt"].map(is_accepted), [true; 3]);
    assert_eq!(["notes.txt", "my.log", "../out.log", "new/../../out.log", "/out.log"].map(is_accepted), [false; 5]);
}

proptest! {
    #![proptest_config(ProptestConfig { cases: 200, rng_seed: RngSeed::Fixed(1), ..ProptestConfig::default() })]

    #[test]
    fn any_text_stays_text(text in r#"([\x00-\x7f\x{85}\x{2028}\x{ffff}é😀]|[\[\](){},"\\<&#]|\\n|\]\]>){0,60}"#) {
        let failures = vec![failure(&text), comparison(&format!("[{text}]"), &text)];
        let record = record(vec![TestResult { failures, output: text.clone(), ..script(&text, Status::Fail) }]);
        let read = junit::read(&written(&record, junit::write)).unwrap().record.results;
        prop_assert!(read.len() == 1 && read[0].is_red());
        prop_assert_eq!(text::reveal(&read[0].name), text::reveal(&text));
        let tap = written(&record, tap::write);
        prop_assert_eq!(tap.lines().filter(|line| !line.starts_with("  ")).count(), 4);
        let shown = console(&record) + &tap;
        prop_assert!(!shown.contains(|character: char| character.is_control() && character != '\n'));
    }
}
