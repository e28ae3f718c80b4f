//! What earlier runs in this checkout found: which tests failed, and how long suites take. It is only a cache.

use std::collections::{BTreeMap, BTreeSet, HashSet};

use anyhow::Result;
use serde::{Deserialize, Serialize};

use crate::disk::write_atomically;
use crate::project::Project;
use crate::results::{OWN_SUITE, TestResult};
use crate::select::parent_id;

const FILE_NAME: &str = "last-run.json";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct History {
    /// Ids of tests whose latest result is red.
    pub failed: BTreeSet<String>,
    /// By suite.
    mean_test_us: BTreeMap<String, u64>,
}

impl History {
    pub fn load(project: &Project) -> History {
        let read = || -> Result<History> {
            Ok(serde_json::from_slice(&std::fs::read(project.build_dir()?.join(FILE_NAME))?)?)
        };
        read().unwrap_or_default()
    }

    /// A suite that has never run may be the longest.
    pub fn estimate(&self, suite: &str, tests: usize) -> u64 {
        self.mean_test_us.get(suite).map_or(u64::MAX, |mean| mean.saturating_mul(tests as u64))
    }

    pub fn record(mut self, project: &Project, results: &[TestResult]) -> Result<()> {
        let mut totals: BTreeMap<&str, (u64, u64)> = BTreeMap::new();
        for result in results {
            let (time, count) = totals.entry(&result.suite).or_default();
            (*time, *count) = (*time + result.duration_us, *count + 1);
        }
        if !self.failed.is_empty() {
            let ran: HashSet<String> =
                results.iter().map(TestResult::id).flat_map(|id| [parent_id(&id).into(), id]).collect();
            let suite_ran = |suite: &str| suite == OWN_SUITE || totals.contains_key(suite);
            self.failed.retain(|id| !ran.contains(id) && !crate::select::suite_of_incident(id).is_some_and(suite_ran));
        }
        self.failed.extend(results.iter().filter(|result| result.is_red()).map(TestResult::id));
        self.mean_test_us.extend(totals.into_iter().map(|(suite, (time, count))| (suite.into(), time / count)));

        write_atomically(&project.build_dir()?.join(FILE_NAME), serde_json::to_vec(&self)?)
    }
}
