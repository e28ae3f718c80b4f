//! Decides which sightings a run leaves out.

use std::collections::HashSet;

use super::{Selector, parent_id};
use crate::model::census::{Framework, Sighting, Witness};
use crate::model::results::TestResult;
use crate::model::test_case::TestCase;

const HOW_TO_EXCLUDE: &str = "If one of these is no test, or runs elsewhere, add it to `exclude` in [gdextest.test].";

/// The sightings that the user asked for and that no build holds. `listed` are the native tests.
pub fn among<'a>(sightings: &'a [Sighting], selector: &Selector, listed: &[&TestCase]) -> Vec<&'a Sighting> {
    let witnesses_of = |test: &TestCase| {
        let file = test.file.replace('\\', "/");
        [Witness::File(file.clone()), Witness::Line(file, test.line), Witness::Id(parent_id(&test.id()).into())]
    };
    let present: HashSet<Witness> = listed.iter().copied().flat_map(witnesses_of).collect();
    let is_built = |sighting: &Sighting| sighting.witnesses.iter().any(|witness| present.contains(witness));
    sightings.iter().filter(|sighting| !is_built(sighting) && is_selected(sighting, selector)).collect()
}

fn is_selected(sighting: &Sighting, selector: &Selector) -> bool {
    // A test of ours may well have the wanted tag. The others have no tags.
    let tags = if sighting.framework == Framework::Gdextest { selector.include_tags.clone() } else { Vec::new() };
    let accepts = |(suite, name): &(String, String)| {
        let test = TestCase::named(sighting.language, suite, name);
        selector.asks_for(&TestCase { file: sighting.file.clone(), tags: tags.clone(), ..test })
    };
    match sighting.tests.as_slice() {
        [] => accepts(&(sighting.file.clone(), String::new())),
        tests => tests.iter().any(accepts),
    }
}

/// The failed result `gdextest.left_out`, unless nothing is left out.
pub fn as_result(left_out: &[&Sighting]) -> Option<TestResult> {
    let first = left_out.first()?;
    let lines: Vec<_> = left_out.iter().map(ToString::to_string).chain([HOW_TO_EXCLUDE.into()]).collect();
    let mut result = TestResult::own_failure("left_out", lines.join("\n"));
    (result.failures[0].file, result.failures[0].line) = (first.file.clone(), first.line);
    Some(result)
}
