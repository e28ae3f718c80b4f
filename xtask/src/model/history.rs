//! What earlier runs in this checkout found: which tests failed, and how long suites take. It is only a cache.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use serde::{Deserialize, Serialize};

use super::results::{OWN_SUITE, TestResult};
use super::select::parent_id;
use super::test_case::LanguageId;

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// Ids of tests whose latest result is red.
    pub failed: BTreeSet<String>,
    /// By suite.
    mean_test_us: BTreeMap<String, u64>,
}

impl History {
    /// A suite that has never run may be the longest.
    pub fn estimate(&self, suite: &str, tests: usize) -> u64 {
        self.mean_test_us.get(suite).map_or(u64::MAX, |mean| mean.saturating_mul(tests as u64))
    }

    pub fn add(&mut self, results: &[TestResult]) {
        let mut totals: BTreeMap<&str, (u64, u64)> = BTreeMap::new();
        // The items of `gdextest check` are named after files too, but tell nothing of the suites in those.
        let is_check = results.iter().any(|result| result.language == LanguageId::CHECK);
        for result in if is_check { &[] } else { results } {
            let (time, count) = totals.entry(&result.suite).or_default();
            (*time, *count) = (*time + result.duration_us, *count + 1);
        }
        if !self.failed.is_empty() {
            let ran: HashSet<String> =
                results.iter().map(TestResult::id).flat_map(|id| [parent_id(&id).into(), id]).collect();
            let suite_ran = |suite: &str| suite == OWN_SUITE && !is_check || totals.contains_key(suite);
            self.failed
                .retain(|id| !ran.contains(id) && !crate::model::select::suite_of_incident(id).is_some_and(suite_ran));
        }
        self.failed.extend(results.iter().filter(|result| result.is_red()).map(TestResult::id));
        self.mean_test_us.extend(totals.into_iter().map(|(suite, (time, count))| (suite.into(), time / count)));
    }
}
