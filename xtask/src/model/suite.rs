//! A file of tests that are known from its source, without an engine.

use std::collections::HashSet;

use serde::{Deserialize, Serialize};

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
    /// The `res://` paths of the other files that it takes tests, hooks or settings from.
    pub bases: Vec<String>,
    /// The framework that runs it, if that is not ours.
    pub hosted_by: Option<Framework>,
    /// It holds helpers, so nobody expects tests in it.
    pub is_support: bool,
    /// How the names of benchmarks and of disabled tests start, for those that only the engine finds.
    pub bench_prefix: Option<&'static str>,
    pub disabled_prefix: Option<&'static str>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Framework {
    Gdextest,
    Gut,
    GdUnit4,
    Doctest,
    GoogleTest,
    Catch2,
    /// The project's own, or one that has no name here.
    HomeMade,
}

impl Suite {
    /// Its own path, and those of its bases.
    pub fn files(&self) -> impl Iterator<Item = &str> {
        std::iter::once(&self.path).chain(&self.bases).map(String::as_str)
    }

    /// The tests among the `keys` that the engine sees which reading the source has missed.
    pub fn missed_tests(&self, keys: &[String]) -> Vec<TestCase> {
        let known: HashSet<_> = self.tests.iter().map(|test| &test.key).chain(&self.ignored_keys).collect();
        let missed = keys.iter().filter(|key| !known.contains(key) && !has_prefix(key, self.disabled_prefix));
        let to_test = |key: &String| TestCase {
            key: key.clone(),
            file: self.path.clone(),
            bench: has_prefix(key, self.bench_prefix),
            is_async: true,
            hosted_by: self.tests.first().and_then(|test| test.hosted_by),
            ..TestCase::named(self.host.language, &self.path, &format!("{}{key}", self.name_prefix))
        };
        missed.map(to_test).collect()
    }
}

/// Looks at the last part of a key such as `describe_walls/test_height`.
fn has_prefix(key: &str, prefix: Option<&str>) -> bool {
    key.rsplit('/').next().zip(prefix).is_some_and(|(function, prefix)| function.starts_with(prefix))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_unknown_keys_that_are_not_disabled_are_missed() {
        let suite = Suite {
            tests: vec![TestCase { key: "test_known".into(), ..TestCase::default() }],
            ignored_keys: vec!["test_unfocused".into()],
            bench_prefix: Some("bench_"),
            disabled_prefix: Some("xtest_"),
            ..Suite::default()
        };
        for (key, is_bench) in [
            ("test_known", None),
            ("test_unfocused", None),
            ("group/xtest_off", None),
            ("test_new", Some(false)),
            ("group/bench_new", Some(true)),
        ] {
            assert_eq!(suite.missed_tests(&[key.into()]).first().map(|test| test.bench), is_bench, "{key}");
        }
    }
}
