//! A round of `--watch` that runs only the suites that were just saved.

use std::collections::{BTreeSet, HashSet};

use super::{parent_id, suite_of_incident};
use crate::model::results::{OWN_SUITE, TestResult};
use crate::model::test_case::TestCase;

const MOST_LISTED: usize = 20;

#[derive(Debug)]
pub struct Edited {
    suites: HashSet<String>,
    /// The ids that were red when they last ran.
    failed: BTreeSet<String>,
}

impl Edited {
    /// None if an engine failed to boot or to shut down, since any suite may be behind that.
    pub fn new(suites: HashSet<String>, failed: BTreeSet<String>) -> Option<Edited> {
        let is_of_no_suite = |id: &String| suite_of_incident(id) == Some(OWN_SUITE);
        if failed.iter().any(is_of_no_suite) { None } else { Some(Edited { suites, failed }) }
    }

    pub fn has_suite(&self, suite: &str) -> bool {
        self.suites.contains(suite)
    }

    /// The failed result `gdextest.not_rerun`, if there are failures among the `tests` and `suites` that the user asked
    /// for and that this round passes over.
    pub fn standing_failures<'a>(
        &self,
        tests: impl Iterator<Item = &'a TestCase>,
        suites: impl Iterator<Item = &'a str>,
    ) -> Option<TestResult> {
        let tests: Vec<_> = tests.filter(|test| !self.has_suite(&test.suite)).collect();
        let ids: HashSet<String> = tests.iter().map(|test| test.id()).collect();
        let suites: HashSet<&str> =
            suites.filter(|suite| !self.has_suite(suite)).chain(tests.iter().map(|test| &*test.suite)).collect();
        let stands = |id: &&String| {
            ids.contains(*id)
                || ids.contains(parent_id(id))
                || suite_of_incident(id).is_some_and(|it| suites.contains(it))
        };
        let mut lines: Vec<String> = self.failed.iter().filter(stands).cloned().collect();
        if lines.is_empty() {
            return None;
        }
        if lines.len() > MOST_LISTED {
            lines[MOST_LISTED] = format!("and {} more", lines.len() - MOST_LISTED);
            lines.truncate(MOST_LISTED + 1);
        }
        let message = format!("still failing, in suites that this round did not run:\n{}", lines.join("\n"));
        Some(TestResult::own_failure("not_rerun", message))
    }
}
