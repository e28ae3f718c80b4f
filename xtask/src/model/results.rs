//! What a run found out. `TestResult` is also the stored form, in `--json` files.

use std::time::Duration;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use super::coverage::FileCoverage;
use super::status::Message;
use super::test_case::LanguageId;
use super::timings::Timings;

/// The suite of results that belong to the run itself, not to any of the user's suites.
pub const OWN_SUITE: &str = "gdextest";
/// Starts the name of a mutant's result. No function has a space in its name.
pub const MUTANT_PREFIX: &str = "mutant ";

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct TestResult {
    pub suite: String,
    pub name: String,
    pub status: Status,
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub reason: String,
    pub duration_ms: u64,
    pub retries: u32,
    pub failures: Vec<Failure>,
    #[serde(default)]
    pub language: LanguageId,
    /// In a run with several engines, the one that it is from, as the user named it.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub engine: String,
    #[serde(default)]
    pub file: String,
    #[serde(default)]
    pub line: u32,
    #[serde(default)]
    pub duration_us: u64,
    /// Since the start of the run.
    #[serde(default)]
    pub started_us: u64,
    #[serde(default)]
    pub worker: usize,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub marks: Vec<Mark>,
    /// Explains marks, such as what leaked, and holds the provider's warnings.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub notes: Vec<String>,
    /// What the test printed. Kept for tests that did not pass.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub output: String,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub attachments: Vec<Attachment>,
    /// What a benchmark or a frame budget measured.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub timings: Vec<Timings>,
}

/// A file that belongs to a result, such as a screenshot.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Attachment {
    pub name: String,
    pub media_type: String,
    /// Absolute, as CI servers need it.
    pub path: Utf8PathBuf,
}

impl TestResult {
    /// A failure of the run as a whole.
    pub fn own_failure(name: &str, message: String) -> TestResult {
        TestResult {
            suite: OWN_SUITE.into(),
            name: name.into(),
            failures: vec![Failure::new(FailureKind::Error, message)],
            ..TestResult::default()
        }
    }

    pub fn id(&self) -> String {
        self.language.test_id(&self.suite, &self.name)
    }

    /// What follows its name wherever the same test may be shown for several engines.
    pub fn engine_suffix(&self) -> String {
        if self.engine.is_empty() { String::new() } else { format!(" (on {})", self.engine) }
    }

    pub fn id_with_engine(&self) -> String {
        self.id() + &self.engine_suffix()
    }

    pub fn name_with_engine(&self) -> String {
        self.name.clone() + &self.engine_suffix()
    }

    /// Files from the earlier tools have milliseconds only.
    pub fn duration(&self) -> Duration {
        Duration::from_micros(self.duration_us).max(Duration::from_millis(self.duration_ms))
    }

    pub fn is_script(&self) -> bool {
        self.language.is_script(&self.suite)
    }

    pub fn is_mutant(&self) -> bool {
        self.is_script() && self.name.starts_with(MUTANT_PREFIX)
    }

    pub fn is_red(&self) -> bool {
        matches!(self.status, Status::Fail | Status::Crashed)
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Status {
    Pass,
    #[default]
    Fail,
    Crashed,
    Skipped,
}

/// Something worth showing about a test that did not fail.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Mark {
    /// No assertion ran.
    Risky,
    /// Nodes or objects remain.
    Leaky,
    /// Passed only on a retry.
    Flaky,
    /// Skipped as not yet written.
    Pending,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Failure {
    pub file: String,
    pub line: u32,
    pub message: String,
    #[serde(default)]
    pub kind: FailureKind,
    /// The printed operands of a failed comparison, for the diff.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub expected: Option<String>,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub actual: Option<String>,
    /// Innermost frame first.
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    pub stack: Vec<Frame>,
}

impl Failure {
    pub fn new(kind: FailureKind, message: impl Into<String>) -> Self {
        Failure { kind, message: message.into(), ..Failure::default() }
    }
}

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum FailureKind {
    #[default]
    Assertion,
    /// A script or engine error, or a suite that does not load.
    Error,
    Timeout,
    Crash,
    /// The test passed, but `--deny` forbids one of its marks.
    Denied,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Frame {
    pub function: String,
    /// The source file, or the binary where there is no debug information.
    pub file: String,
    /// Zero when unknown.
    pub line: u32,
}

/// Which part of a divided run this is, so that `report` can tell when one is missing.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Shard {
    /// `shard`, `count`, `hash` or `balanced`.
    pub scheme: String,
    /// From zero.
    pub index: u32,
    pub count: u32,
    /// A digest of which test goes to which part. Parts add up only if they agree on it. Empty if unknown.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub division: String,
    /// Each engine's parts are a set of their own.
    #[serde(default, skip_serializing_if = "String::is_empty")]
    pub engine: String,
}

/// A finished run.
#[derive(Clone, Debug, Default)]
pub struct RunRecord {
    /// In the order in which they finished.
    pub results: Vec<TestResult>,
    pub duration: Duration,
    pub shard: Option<Shard>,
    /// In a divided run, a digest of the project's sources. Empty if unknown.
    pub sources: String,
    pub seed: u64,
    /// Selected tests that have no result, because of `--fail-fast` or Ctrl-C. Such a run is never green.
    pub not_run: usize,
    pub interrupted: bool,
    /// Advice for the summary, such as what the fixed clock would save.
    pub hints: Vec<String>,
    /// What the tool said during a run that was read from a file.
    pub messages: Vec<Message>,
    /// Empty unless `--coverage` was given.
    pub coverage: Vec<FileCoverage>,
}

impl RunRecord {
    /// Adds the run of one more engine, which began `offset` after the first.
    pub fn append_engine(&mut self, engine: &str, offset: Duration, other: RunRecord) {
        let started_us = |result: &TestResult| result.started_us + offset.as_micros() as u64;
        let label =
            |result: TestResult| TestResult { engine: engine.into(), started_us: started_us(&result), ..result };
        self.results.extend(other.results.into_iter().map(label));
        if let Some(shard) = other.shard {
            let engine = self.shard.take().map_or(engine.into(), |earlier| format!("{}, {engine}", earlier.engine));
            (self.shard, self.sources) = (Some(Shard { engine, ..shard }), other.sources);
        }
        self.seed = other.seed;
        self.not_run += other.not_run;
        self.interrupted |= other.interrupted;
        self.hints = other.hints;
        self.coverage.extend(other.coverage);
    }

    pub fn is_red(&self) -> bool {
        self.not_run > 0 || self.results.iter().any(TestResult::is_red)
    }
}
