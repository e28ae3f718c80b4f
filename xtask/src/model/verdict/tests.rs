//! Verdicts on made-up facts, written as the worker sends them.

use super::*;

const CHECKED: &str = r#"{"fact":"assertions","count":1}"#;
const FAILURE: &str = r#"{"fact":"failure","message":"no","file":"/game/a.cpp","line":7}"#;
const ERROR: &str = r#"{"fact":"error","index":0,"message":"bad"}"#;
const CLAIM: &str = r#"{"fact":"expected","index":0}"#;
const SKIP: &str = r#"{"fact":"skip","reason":"later"}"#;
const PENDING: &str = r#"{"fact":"skip","pending":true}"#;

fn step(facts: &[&str]) -> Step {
    let facts = facts.iter().map(|fact| serde_json::from_str(fact).unwrap()).collect();
    Step { facts, finish: Some(Finish::default()), ..Step::default() }
}

fn judged(step: Step) -> TestResult {
    let allowed_errors = vec![Regex::new("^harmless").unwrap()];
    let judge =
        Judge { reviewers: Default::default(), root: "/game".into(), addon_dir: "/addon".into(), allowed_errors };
    judge.result(&TestCase::default(), step)
}

#[test]
fn facts_decide_the_status_and_the_marks() {
    let no_window = r#"{"fact":"error","file":"display_server.cpp","message":"Not supported by this display server"}"#;
    for (facts, status, marks) in [
        (&[CHECKED][..], Status::Pass, &[][..]),
        (&[], Status::Pass, &[Mark::Risky]),
        (&[CHECKED, FAILURE], Status::Fail, &[]),
        (&[r#"{"fact":"failure","crashed":true}"#], Status::Crashed, &[]),
        (&[CHECKED, r#"{"fact":"muted"}"#], Status::Fail, &[]),
        (&[CHECKED, ERROR], Status::Fail, &[]),
        (&[CHECKED, ERROR, CLAIM], Status::Pass, &[]),
        (&[CHECKED, ERROR, ERROR, CLAIM], Status::Fail, &[]),
        (&[CHECKED, r#"{"fact":"error","warning":true}"#], Status::Pass, &[]),
        (&[CHECKED, r#"{"fact":"error","message":"harmless noise"}"#], Status::Pass, &[]),
        (&[CHECKED, no_window], Status::Pass, &[]),
        (&[PENDING], Status::Skipped, &[Mark::Pending]),
        (&[PENDING, SKIP], Status::Skipped, &[]),
        (&[SKIP, FAILURE], Status::Fail, &[]),
    ] {
        let result = judged(step(facts));
        assert_eq!((result.status, result.marks.as_slice()), (status, marks), "{facts:?}");
    }
}

#[test]
fn what_the_tool_saw_outranks_the_facts() {
    for (kind, status) in [(FailureKind::Crash, Status::Crashed), (FailureKind::Timeout, Status::Fail)] {
        assert_eq!(judged(Step { mishap: Some(Failure::new(kind, "")), ..step(&[CHECKED, SKIP]) }).status, status);
    }
}

#[test]
fn deny_fails_only_what_it_names() {
    for (facts, denial, status) in [
        (&[][..], Deny::Risky, Status::Fail),
        (&[], Deny::Leaky, Status::Pass),
        (&[SKIP], Deny::Skipped, Status::Fail),
        (&[SKIP], Deny::Risky, Status::Skipped),
    ] {
        let mut result = judged(step(facts));
        fail_if_denied(&[denial], &mut result);
        assert_eq!(result.status, status, "{facts:?} {denial:?}");
    }
}

#[test]
fn shutdowns_share_each_failure_once() {
    let mut shared = judged(step(&[FAILURE]));
    merge_shutdown(&mut shared, judged(step(&[FAILURE, ERROR])));
    assert_eq!(Vec::from_iter(shared.failures.iter().map(|failure| failure.file.as_str())), ["a.cpp", ""]);
}

#[test]
fn a_summary_line_needs_passes_and_no_failures() {
    let pattern = Regex::new(r"(?<pass>\w+) ok, (?<fail>\d+) bad").unwrap();
    for (output, passes) in [
        ("2 ok, 0 bad", true),
        ("0 ok, 0 bad", false),
        ("1 ok, 1 bad\n2 ok, 0 bad", false),
        ("all ok, 0 bad", false),
        ("", false),
    ] {
        assert_eq!(summary_line::check(&pattern, output).is_ok(), passes, "{output}");
    }
}
