//! A test as listed, before it runs.

use serde::{Deserialize, Serialize};

use crate::config::{Clock, Isolation};

#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Language {
    #[default]
    Cpp,
    Rust,
    Gdscript,
    /// A home-made suite that prints its own summary.
    External,
}

impl Language {
    pub fn test_id(self, suite: &str, name: &str) -> String {
        match self {
            Language::Cpp | Language::Rust => format!("{suite}.{name}"),
            Language::Gdscript | Language::External => format!("{suite}::{name}"),
        }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct TestCase {
    #[serde(skip)]
    pub language: Language,
    /// What the provider calls this test.
    pub key: String,
    /// For GDScript, the `res://` path.
    pub suite: String,
    pub name: String,
    /// Relative to the project root; for GDScript, the `res://` path.
    pub file: String,
    pub line: u32,
    pub tags: Vec<String>,
    /// The test or one of its hooks may wait, so it starts on a fresh frame.
    #[serde(rename = "async")]
    pub is_async: bool,
    /// Why the test is reported as skipped without being run.
    pub skip: Option<String>,
    pub timeout_ms: Option<u64>,
    pub isolation: Option<Isolation>,
    pub clock: Option<Clock>,
    /// Tests of one serial group never run at the same time.
    pub serial: Option<String>,
    /// Runs under `--bench`, and only then.
    pub bench: bool,
}

impl TestCase {
    pub fn id(&self) -> String {
        self.language.test_id(&self.suite, &self.name)
    }
}
