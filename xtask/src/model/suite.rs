//! A file of tests that are known from its source, without an engine.

use super::test_case::{HostId, TestCase};

#[derive(Clone, Debug, Default)]
pub struct Suite {
    pub host: HostId,
    /// The `res://` path.
    pub path: String,
    /// In source order. Empty for a helper, and for a file too broken to read.
    pub tests: Vec<TestCase>,
    /// Keys that the engine will list but that must not run, such as the neighbours of a focused test.
    pub ignored_keys: Vec<String>,
    /// An `ftest_` function keeps other tests from running.
    pub is_narrowed: bool,
    /// Goes before each key to make the test's name: `describe_X/` below such a folder.
    pub name_prefix: String,
    /// The `res://` paths of the other scripts that it takes tests or hooks from.
    pub bases: Vec<String>,
}

impl Suite {
    /// Its own path, and those of its bases.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.path).chain(&self.bases).map(String::as_str)
    }
}
