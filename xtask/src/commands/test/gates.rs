//! Fails a run whose tests may all pass, because others that the user wrote stay out of it unseen.

use anyhow::Result;

use super::execution::Execution;
use crate::census;
use crate::config::{Deny, is_ci};
use crate::exit::Exit;
use crate::report::{Event, Reporters};
use crate::results::{RunRecord, TestResult};
use crate::run::Plan;
use crate::test_case::TestCase;

impl Execution<'_> {
    pub(super) fn missed_gates(&self, plan: &Plan, native: &[(usize, &TestCase)]) -> Result<Vec<TestResult>> {
        let mut missed = Vec::from_iter(census::as_result(&self.candidates.left_out(native)));
        let focus = self.forgotten_focus(plan);
        if !focus.is_empty() {
            missed.push(TestResult::own_failure("focus", focus.join("\n")));
        }
        Ok(missed)
    }

    /// Concludes a run that has nothing to start an engine for.
    pub(super) fn run_without_engine(&self, rerun: Vec<String>) -> Result<Exit> {
        let Some(result) = census::as_result(&self.candidates.left_out(&[])) else {
            return Ok(self.candidates.explain_empty_selection(self.project, &[]));
        };
        let mut reporters = Reporters::new(self.project, &self.args.report, rerun)?;
        reporters.event(&Event::RunStarted { tests: 1 })?;
        reporters.event(&Event::TestFinished(result.clone()))?;
        let shard = self.candidates.select(&[], 0, None).and_then(|selection| selection.shard);
        let sources = if shard.is_some() { self.source_digest()? } else { String::new() };
        reporters.finish(&RunRecord { results: vec![result], shard, sources, ..RunRecord::default() })?;
        Ok(Exit::Red)
    }

    /// Focus is for the developer's own loop. Where every test has to run, it must not hide any.
    fn forgotten_focus(&self, plan: &Plan) -> Vec<String> {
        let is_strict = is_ci() || self.project.config.test.deny.contains(&Deny::Skipped);
        let narrowed = plan.suites.iter().filter(|(_, suite)| is_strict && suite.is_narrowed);
        narrowed
            .map(|(_, suite)| format!("an ftest_ function hides the other tests of {}; rename it", suite.path))
            .collect()
    }
}
