//! Compares the results of the originals with those of their copies.

use std::collections::{BTreeMap, BTreeSet};

use crate::model::results::{Status, TestResult};

/// From the best to the worst.
const OUTCOMES: [&str; 3] = ["skipped", "pass", "fail"];

/// A line for each test whose outcome differs, and how many have the same. `copies_dir` is a `res://` path.
pub fn differences(originals: &[TestResult], copies: &[TestResult], copies_dir: &str) -> (Vec<String>, usize) {
    let (before, after) = (outcomes(originals, copies_dir), outcomes(copies, copies_dir));
    let ids: BTreeSet<_> = before.keys().chain(after.keys()).collect();
    let name = |rank: Option<&usize>| rank.map_or("no result", |rank| OUTCOMES[*rank]);
    let differing = ids.iter().filter(|id| before.get(**id) != after.get(**id));
    let lines: Vec<_> =
        differing.map(|id| format!("{id}: {} -> {}", name(before.get(*id)), name(after.get(*id)))).collect();
    let same = ids.len() - lines.len();
    (lines, same)
}

/// By the original's id. A copy labels its cases differently, so a test has the worst outcome of all its cases.
fn outcomes(results: &[TestResult], copies_dir: &str) -> BTreeMap<String, usize> {
    let mut outcomes = BTreeMap::new();
    for result in results {
        let suite = result.suite.replacen(&format!("{copies_dir}/"), "res://", 1);
        let name = result.name.split('[').next().unwrap_or_default();
        let name = name.strip_prefix("describe_").map_or(name.into(), |rest| format!("Test{rest}"));
        let rank = match result.status {
            Status::Skipped => 0,
            Status::Pass => 1,
            Status::Fail | Status::Crashed => 2,
        };
        let worst = outcomes.entry(format!("{suite}::{name}")).or_default();
        *worst = rank.max(*worst);
    }
    outcomes
}
