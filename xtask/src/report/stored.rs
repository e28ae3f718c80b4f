//! What the stored formats need beyond a run's record.

use crate::model::results::RunRecord;
use crate::model::test_case::LanguageId;

/// A JSON or JUnit file that has been read.
pub struct ResultsFile {
    pub record: RunRecord,
    /// The number of failures in the file's totals, which its list of tests might not show.
    pub declared_red: usize,
}

/// JUnit names no language, so the suite's name has to tell.
pub fn language_of(suite: &str) -> LanguageId {
    if suite.starts_with("res://") { LanguageId("gdscript") } else { LanguageId::default() }
}

/// A test's name in TAP and `--list`, where gdtest put spaces around the `::`.
pub fn label(language: LanguageId, suite: &str, name: &str) -> String {
    if language.is_script(suite) { format!("{suite} :: {name}") } else { language.test_id(suite, name) }
}
