//! Which tests reach which line, as the baseline saw it.

use std::collections::{HashMap, HashSet};
use std::time::Duration;

use super::Baseline;
use crate::model::mutants::CountedStep;
use crate::model::plan::Plan;
use crate::model::select::{Selector, parent_id};
use crate::model::settings::Isolation;
use crate::model::suite::Suite;
use crate::model::test_case::{LanguageId, TestCase};

/// Indexes of tests, in the order of the baseline.
pub type Subset = Vec<usize>;

pub struct TestsByLine<'a> {
    /// With time limits that end an endless loop soon.
    tests: Vec<TestCase>,
    suites: Vec<&'a Suite>,
    selector: &'a Selector,
    steps: &'a [CountedStep],
}

/// In milliseconds, for something that took `usual` in the baseline. Generous, since an overrun kills the mutant.
pub fn time_limit(usual: Duration) -> u64 {
    (usual * 10 + Duration::from_secs(1)).as_millis() as u64
}

impl<'a> TestsByLine<'a> {
    pub fn new(baseline: &Baseline<'a>, steps: &'a [CountedStep]) -> TestsByLine<'a> {
        let mut slowest: HashMap<(&str, &str), u64> = HashMap::new();
        for result in &baseline.record.results {
            let time = slowest.entry((&result.suite, parent_id(&result.name))).or_default();
            *time = result.duration_us.max(*time);
        }
        let with_limit = |test: &TestCase| {
            let usual = slowest.get(&(test.suite.as_str(), test.name.as_str())).copied().unwrap_or_default();
            TestCase {
                timeout_ms: Some(time_limit(Duration::from_micros(usual))),
                isolation: test.isolation.filter(|isolation| *isolation != Isolation::None),
                ..test.clone()
            }
        };
        let Plan { tests, suites, selector, .. } = baseline.plan;
        let tests = tests.iter().copied().filter(|test| test.language != LanguageId::EXTERNAL && test.skip.is_none());
        TestsByLine { tests: tests.map(with_limit).collect(), suites: suites.clone(), selector, steps }
    }

    /// Whether a change of this line may alter the engine's boot. `line` is None outside functions.
    fn may_run_at_boot(&self, line: Option<u32>) -> bool {
        line.is_none_or(|line| self.steps.iter().any(|step| step.suite.is_empty() && step.covers(line)))
    }

    /// Whether the engine that is cloned may have run this line: while it booted, or while it loaded what suites share.
    pub fn may_run_before_cloning(&self, line: Option<u32>) -> bool {
        line.is_none_or(|line| self.steps.iter().any(|step| step.key.is_empty() && step.covers(line)))
    }

    /// The tests that ran `line`, or whose suite or engine did on their behalf.
    pub fn tests_of(&self, line: Option<u32>) -> Subset {
        match line {
            Some(line) if !self.may_run_at_boot(Some(line)) => self.tests_of_steps(|step| step.covers(line)),
            _ => (0..self.tests.len()).collect(),
        }
    }

    /// The tests that ran any line after the boot.
    pub fn users(&self) -> Subset {
        self.tests_of_steps(|_| true)
    }

    pub fn with_their_suites(&self, subset: &Subset) -> Subset {
        let suites: HashSet<_> = subset.iter().map(|index| &self.tests[*index].suite).collect();
        (0..self.tests.len()).filter(|index| suites.contains(&self.tests[*index].suite)).collect()
    }

    /// A plan without tests still opens one suite, which shows whether the mutant compiles.
    pub fn plan(&self, subset: &Subset) -> Plan<'_> {
        let tests: Vec<_> = subset.iter().map(|index| &self.tests[*index]).collect();
        let paths: HashSet<_> = tests.iter().map(|test| &test.suite).collect();
        let is_wanted =
            |(index, suite): &(usize, &&Suite)| paths.contains(&suite.path) || (paths.is_empty() && *index == 0);
        let suites = self.suites.iter().enumerate().filter(is_wanted).map(|(_, suite)| *suite).collect();
        Plan { tests, suites, selector: self.selector, repeat: 1, keeps_order: true }
    }

    fn tests_of_steps(&self, keep: impl Fn(&CountedStep) -> bool) -> Subset {
        let kept = self.steps.iter().filter(|step| keep(step));
        let keys: HashSet<_> = kept.map(|step| (step.suite.as_str(), parent_id(&step.key))).collect();
        let is_kept =
            |test: &TestCase| [test.key.as_str(), ""].iter().any(|key| keys.contains(&(test.suite.as_str(), key)));
        (0..self.tests.len()).filter(|index| is_kept(&self.tests[*index])).collect()
    }
}
