//! Properties of filters, and the agreement of the C++ trigger with the tool.

use serde::Deserialize;

use super::{Division, Filter, shuffle};
use crate::model::test_case::TestCase;

fn test_case(suite: &str, name: &str) -> TestCase {
    TestCase::named(Default::default(), suite, name)
}

/// The input is a filter, a suite and a name, on a line each.
pub fn filter(input: &[u8]) {
    let text = String::from_utf8_lossy(input);
    let [spec, suite, name] = text.splitn(3, '\n').collect::<Vec<_>>()[..] else { return };
    let test = test_case(suite, name);
    let keeps = |spec: String| Filter::globs(&[spec]).keeps(&test);
    let is_kept = keeps(spec.into());
    assert_eq!(keeps(spec.rsplit(',').collect::<Vec<_>>().join(",")), is_kept, "the order does not matter");
    assert!(!keeps(format!("{spec},-*")), "an exclusion always wins");

    let script_test = test_case(&format!("res://{suite}"), name);
    let as_globs = Filter::globs(&[spec.into()]).keeps(&script_test);
    assert!(Filter::parse(&[spec.into()]).keeps(&script_test) || !as_globs, "an expression only adds tests");

    if !spec.is_empty() && !spec.contains(',') && !spec.starts_with('-') && !name.contains('[') && !suite.contains('[')
    {
        let is_hit = [&test.id(), suite, name].iter().any(|text| is_match(spec.as_bytes(), text.as_bytes()));
        assert_eq!(is_kept, is_hit);
    }
}

/// Glob matching by the table of all prefixes, which shares nothing with the filter's backtracking.
fn is_match(pattern: &[u8], text: &[u8]) -> bool {
    let mut row: Vec<bool> = (0..=text.len()).map(|length| length == 0).collect();
    for &wanted in pattern {
        let mut next = vec![wanted == b'*' && row[0]];
        for (at, &byte) in text.iter().enumerate() {
            next.push(if wanted == b'*' { row[at + 1] || next[at] } else { row[at] && [b'?', byte].contains(&wanted) });
        }
        row = next;
    }
    row[text.len()]
}

/// What the C++ core made of some flags and tests.
#[derive(Deserialize)]
struct TriggerReport {
    arguments: Vec<String>,
    /// The suite and the name of each.
    tests: Vec<(String, String)>,
    is_accepted: bool,
    selected: Vec<String>,
}

pub fn trigger_report(json: &[u8]) {
    let report: TriggerReport = serde_json::from_slice(json).expect("the core writes valid JSON for any bytes");
    // Bytes that are no text have been spelled out.
    if !report.is_accepted || report.arguments.iter().any(|argument| argument.contains("\\x")) {
        return;
    }
    let values = |flag: &'static str| report.arguments.iter().filter_map(move |argument| argument.strip_prefix(flag));
    let filter = Filter::parse(&Vec::from_iter(values("--gdextest-filter=").map(String::from)));
    let tests: Vec<_> = report.tests.iter().map(|(suite, name)| test_case(suite, name)).collect();
    // No C++ identifier looks like a script's path.
    if tests.iter().any(TestCase::is_script) {
        return;
    }
    let mut tests: Vec<_> = tests.iter().filter(|test| filter.keeps(test)).collect();
    if let Some(shard) = values("--gdextest-shard=").next_back() {
        let mut kept = Division::parse_shard(shard).expect("the core took it").keeps(&tests).into_iter();
        tests.retain(|_| kept.next() == Some(true));
    }
    if let Some(seed) = values("--gdextest-shuffle").next_back() {
        shuffle(&mut tests, seed.strip_prefix('=').map_or(0, |seed| seed.parse::<i64>().unwrap() as u32));
    }
    assert_eq!(Vec::from_iter(tests.iter().map(|test| test.id())), report.selected);
}
