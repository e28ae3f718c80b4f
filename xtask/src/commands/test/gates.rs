//! Fails a run whose tests may all pass, because others that the user wrote stay out of it unseen.

use anyhow::Result;

use super::execution::Execution;
use crate::config::{Deny, is_ci};
use crate::gdscript;
use crate::results::TestResult;
use crate::run::Plan;
use crate::test_case::TestCase;

impl Execution<'_> {
    pub(super) fn missed_gates(&self, plan: &Plan, native: &[(usize, &TestCase)]) -> Result<Vec<TestResult>> {
        let gates = [("focus", self.forgotten_focus(plan)), ("left_out", self.left_out_tests(native)?)];
        let missed = gates.into_iter().filter(|(_, lines)| !lines.is_empty());
        Ok(missed.map(|(name, lines)| TestResult::own_failure(name, lines.join("\n"))).collect())
    }

    /// Focus is for the developer's own loop. Where every test has to run, it must not hide any.
    fn forgotten_focus(&self, plan: &Plan) -> Vec<String> {
        let is_strict = is_ci() || self.project.config.test.deny.contains(&Deny::Skipped);
        let narrowed = plan.suites.iter().filter(|(_, suite)| is_strict && suite.is_narrowed);
        narrowed
            .map(|(_, suite)| format!("an ftest_ function hides the other tests of {}; rename it", suite.path))
            .collect()
    }

    /// Tests in places from which they can never run. They concern only a run of everything, or its first part.
    fn left_out_tests(&self, native: &[(usize, &TestCase)]) -> Result<Vec<String>> {
        if !self.candidates.wants_everything() {
            return Ok(Vec::new());
        }
        let scripts = gdscript::suites_outside_the_project(self.project)?;
        Ok([scripts, self.builds.rust.left_out_tests(self.project, native)].concat())
    }
}
