//! A test as listed, before it runs.

use serde::{Deserialize, Serialize};

use super::settings::{Clock, DisplayMode, Isolation};

pub const CHECKED_FILES: &str = "files";

/// A language's name, as results store it. Each language declares its own.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
pub struct LanguageId(pub &'static str);

impl LanguageId {
    /// A home-made suite that prints its own summary.
    pub const EXTERNAL: LanguageId = LanguageId("external");
    /// The items of `gdextest check`.
    pub const CHECK: LanguageId = LanguageId("check");

    /// Whether `suite` is a script that the worker runs, rather than a name in a library or a home-made suite.
    pub fn is_script(self, suite: &str) -> bool {
        self != LanguageId::EXTERNAL && (suite.starts_with("res://") || suite.ends_with(".gd"))
    }

    pub fn test_id(self, suite: &str, name: &str) -> String {
        let is_tools_own = self == LanguageId::EXTERNAL || self == LanguageId::CHECK;
        let separator = if is_tools_own || self.is_script(suite) { "::" } else { "." };
        format!("{suite}{separator}{name}")
    }
}

/// Results that name no language come from the C++ core, which writes none.
impl Default for LanguageId {
    fn default() -> Self {
        LanguageId("cpp")
    }
}

impl<'de> Deserialize<'de> for LanguageId {
    fn deserialize<D: serde::Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        // A few bytes for each result that is read, so that the id can be copied freely.
        Ok(LanguageId(String::deserialize(deserializer)?.leak()))
    }
}

/// Names a staged project. A language may have several, as Rust has one for each crate.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
pub struct HostId {
    pub language: LanguageId,
    pub number: usize,
}

#[derive(Clone, Debug, Default, PartialEq, Deserialize)]
#[serde(default)]
pub struct TestCase {
    #[serde(skip)]
    pub host: HostId,
    #[serde(skip)]
    pub language: LanguageId,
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
    pub display: Option<DisplayMode>,
    /// Tests of one serial group never run at the same time.
    pub serial: Option<String>,
    /// Runs under `--bench`, and only then.
    pub bench: bool,
    /// It may turn out to have cases, whose labels only the engine knows.
    #[serde(skip)]
    pub may_have_cases: bool,
    /// The name of the project's own framework, if the test runs under one that has no guard against a lost engine.
    #[serde(skip)]
    pub hosted_by: Option<&'static str>,
}

impl TestCase {
    pub fn id(&self) -> String {
        self.language.test_id(&self.suite, &self.name)
    }

    /// A test of which only the id is known, or a stretch outside any test, such as `(startup)`.
    pub fn named(language: LanguageId, suite: &str, name: &str) -> TestCase {
        TestCase { language, suite: suite.into(), name: name.into(), ..TestCase::default() }
    }

    /// The suite that its engine opens. The files of `gdextest check` make one, because they mostly load the same
    /// scripts, and a second engine would only compile those again.
    pub fn opened_as(&self) -> &str {
        let is_file_to_check = self.language == LanguageId::CHECK && self.isolation == Some(Isolation::None);
        if is_file_to_check { CHECKED_FILES } else { &self.suite }
    }

    pub fn is_script(&self) -> bool {
        self.language.is_script(&self.suite)
    }
}
