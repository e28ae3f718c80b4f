//! The view of a finished run that every format shares.

use serde::Serialize;

use crate::model::results::{Failure, FailureKind, Mark, RunRecord, Status, TestResult};
use crate::model::status::Message;

pub struct Report<'a> {
    pub record: &'a RunRecord,
    pub messages: &'a [Message],
    /// Stands for the tests that never ran, so that a reader who only counts failures still sees one.
    pub incomplete: Option<TestResult>,
}

impl<'a> Report<'a> {
    pub fn of(record: &'a RunRecord) -> Self {
        let has_failure = record.results.iter().any(TestResult::is_red);
        let shortfall = if has_failure { None } else { shortfall(record) };
        let incomplete = shortfall.map(|why| TestResult::own_failure("incomplete_run", why));
        Report { record, messages: &record.messages, incomplete }
    }

    pub fn results(&self) -> impl Iterator<Item = &TestResult> + Clone {
        self.record.results.iter().chain(&self.incomplete)
    }

    pub fn counts(&self) -> Counts {
        Counts::of(self.results())
    }

    pub fn is_green(&self) -> bool {
        !self.results().any(TestResult::is_red)
    }
}

/// Why the run does not cover its selection.
pub fn shortfall(record: &RunRecord) -> Option<String> {
    let not_run = || format!("{} did not run", super::text::count(record.not_run, "selected test"));
    match (record.interrupted, record.not_run) {
        (false, 0) => None,
        (false, _) => Some(not_run()),
        (true, 0) => Some("the run was interrupted".into()),
        (true, _) => Some(format!("the run was interrupted, and {}", not_run())),
    }
}

/// The five outcomes that TAP, JUnit and the event stream tell apart.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Outcome {
    Pass,
    /// A check failed.
    Fail,
    /// The test broke before any check failed, or its engine died.
    Error,
    Pending,
    Skip,
}

impl Outcome {
    pub fn of(result: &TestResult) -> Outcome {
        let is_check = |failure: &Failure| matches!(failure.kind, FailureKind::Assertion | FailureKind::Denied);
        match result.status {
            Status::Pass => Outcome::Pass,
            Status::Skipped if result.marks.contains(&Mark::Pending) => Outcome::Pending,
            Status::Skipped => Outcome::Skip,
            Status::Fail if result.failures.first().is_none_or(is_check) => Outcome::Fail,
            Status::Fail | Status::Crashed => Outcome::Error,
        }
    }

    pub fn name(self) -> &'static str {
        match self {
            Outcome::Pass => "pass",
            Outcome::Fail => "fail",
            Outcome::Error => "error",
            Outcome::Pending => "pending",
            Outcome::Skip => "skip",
        }
    }
}

#[derive(Clone, Copy, Debug, Default, Serialize)]
pub struct Counts {
    pub pass: usize,
    pub fail: usize,
    pub error: usize,
    pub pending: usize,
    pub skipped: usize,
    /// Also counted in `error`.
    pub worker_crashes: usize,
}

impl Counts {
    pub fn of<'a>(results: impl IntoIterator<Item = &'a TestResult>) -> Counts {
        let mut counts = Counts::default();
        for result in results {
            match Outcome::of(result) {
                Outcome::Pass => counts.pass += 1,
                Outcome::Fail => counts.fail += 1,
                Outcome::Error => counts.error += 1,
                Outcome::Pending => counts.pending += 1,
                Outcome::Skip => counts.skipped += 1,
            }
            counts.worker_crashes += usize::from(result.status == Status::Crashed);
        }
        counts
    }

    pub fn red(&self) -> usize {
        self.fail + self.error
    }

    pub fn all_skipped(&self) -> usize {
        self.pending + self.skipped
    }

    pub fn total(&self) -> usize {
        self.pass + self.red() + self.all_skipped()
    }
}

pub fn mark_name(mark: Mark) -> &'static str {
    match mark {
        Mark::Risky => "risky",
        Mark::Leaky => "leaky",
        Mark::Flaky => "flaky",
        Mark::Pending => "pending",
    }
}
