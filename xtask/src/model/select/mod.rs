//! Decides which tests run, and in which order.

mod candidates;
mod edited;
mod filter;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod left_out;
mod order;
mod target;

use std::collections::{BTreeSet, HashSet};

pub use self::candidates::{Candidates, Selection};
pub use self::edited::Edited;
pub use self::filter::Filter;
pub use self::order::{Division, shuffle};
pub use self::target::{Target, TargetKind, parent_id, suite_of_incident};
use super::results::OWN_SUITE;
use super::test_case::TestCase;

const MOST_SUGGESTIONS: usize = 3;

#[derive(Debug, Default)]
pub struct Selector {
    /// With none, every test is a candidate.
    pub targets: Vec<Target>,
    pub filter: Filter,
    pub include_tags: Vec<String>,
    pub exclude_tags: Vec<String>,
    pub bench: bool,
    pub rerun: Option<Rerun>,
    pub edited: Option<Edited>,
}

/// The only tests that are worth running again.
#[derive(Debug)]
pub struct Rerun {
    ids: HashSet<String>,
    suites: HashSet<String>,
}

impl Rerun {
    /// A failure outside any test brings back its whole suite.
    pub fn failures(ids: &BTreeSet<String>) -> Rerun {
        let suites = ids.iter().filter_map(|id| suite_of_incident(id)).map(String::from).collect();
        Rerun { ids: ids.iter().flat_map(|id| [id.as_str(), parent_id(id)]).map(String::from).collect(), suites }
    }

    /// Any suite may be behind a failure of the engine's boot or shutdown.
    fn has_suite(&self, suite: &str) -> bool {
        self.suites.contains(suite) || self.suites.contains(OWN_SUITE)
    }
}

impl Selector {
    pub fn accepts(&self, test: &TestCase) -> bool {
        self.is_in_round(&test.suite) && self.asks_for(test)
    }

    fn is_in_round(&self, suite: &str) -> bool {
        self.edited.as_ref().is_none_or(|edited| edited.has_suite(suite))
    }

    /// Also a test that this round of `--watch` passes over.
    fn asks_for(&self, test: &TestCase) -> bool {
        let has_any = |tags: &[String]| tags.iter().any(|tag| test.tags.contains(tag));
        (self.targets.is_empty() || self.targets.iter().any(|target| target.names(test)))
            && test.bench == self.bench
            && (self.include_tags.is_empty() || has_any(&self.include_tags))
            && !has_any(&self.exclude_tags)
            && self.filter.keeps(test)
            && self.rerun.as_ref().is_none_or(|again| again.has_suite(&test.suite) || again.ids.contains(&test.id()))
    }

    /// Whether a file is worth loading although discovery found no selected test in it: it may be too broken to read.
    pub fn covers_file(&self, path: &str) -> bool {
        self.is_in_round(path) && self.asks_for_file(path)
    }

    fn asks_for_file(&self, path: &str) -> bool {
        match self.targets.as_slice() {
            [] => !self.filter.has_positives() && self.rerun.as_ref().is_none_or(|again| again.has_suite(path)),
            targets => targets.iter().any(|target| target.touches_file(path)),
        }
    }

    /// All cases of a parametrised test, unless the targets or the filter name some of them.
    pub fn choose_cases(&self, parent: &TestCase, mut cases: Vec<TestCase>) -> Vec<TestCase> {
        let is_named = |case: &TestCase| self.targets.iter().any(|target| target.names_exactly(case));
        if cases.iter().any(is_named) {
            cases.retain(is_named);
        }
        cases.retain(|case| self.filter.keeps_case(parent, case));
        cases
    }
}

/// The ids among `tests` that are most like `wanted`. Those that contain it come first.
pub fn nearest_ids<'a>(wanted: &str, tests: impl Iterator<Item = &'a TestCase>) -> Vec<String> {
    let wanted = wanted.trim_matches(['*', '?']);
    let score = |test: &TestCase| {
        let id = test.id();
        let likeness = [&id, &test.name, &test.suite].map(|text| strsim::normalized_damerau_levenshtein(wanted, text));
        let bonus = if id.contains(wanted) { 1.0 } else { 0.0 };
        (bonus + likeness.into_iter().fold(0.0, f64::max), id)
    };
    let mut scored: Vec<_> = tests.map(score).collect();
    scored.sort_by(|a, b| b.0.total_cmp(&a.0));
    scored.into_iter().take(MOST_SUGGESTIONS).map(|(_, id)| id).collect()
}
