//! What the stored formats need beyond a run's record.
//!
//! GDScript results keep the spelling of gdtest's reports, and all others that of the earlier gdextest's.

use crate::model::results::RunRecord;
use crate::model::test_case::{LanguageId, TestCase};

/// Its JUnit tells errors from failures and counts microseconds, and its labels have spaces around `::`.
pub const GDTEST_LANGUAGE: LanguageId = LanguageId("gdscript");

/// A JSON or JUnit file that has been read.
pub struct ResultsFile {
    pub record: RunRecord,
    /// The number of failures in the file's totals, which its list of tests might not show.
    pub declared_red: usize,
}

/// JUnit names no language, so the suite's name has to tell.
pub fn language_of(suite: &str) -> LanguageId {
    if suite.starts_with("res://") { GDTEST_LANGUAGE } else { LanguageId::default() }
}

/// A test's name in TAP and `--list`.
pub fn label(test: &TestCase) -> String {
    if test.language == GDTEST_LANGUAGE { format!("{} :: {}", test.suite, test.name) } else { test.id() }
}
