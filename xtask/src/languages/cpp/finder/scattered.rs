//! Searches the whole project for the tests to compile besides those in `tests/`.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::definitions::{Definition, OUR_MACROS, TEST_MACRO, definitions};
use super::files::{HOSTED_HEADER_WORDS, files_with, includes_hosted, is_vendored, wrappers};
use crate::host::project::Project;
use crate::languages::cpp::sources;
use crate::model::text::pattern;

/// A test for doctest, GoogleTest or Catch2, also inside a macro of the project's own.
static HOSTED_MACRO: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r"(?-u)(?:TEST_CASE\w*|SCENARIO\w*|\b(?:TYPED_|GTEST_)?TEST(?:_[FP])?|RegisterTest)\s*\(")
});

/// The tests that only a search of the whole project finds.
#[derive(Debug, Default)]
pub struct Scattered {
    /// The sources outside `tests/` that define tests of ours.
    pub suites: Vec<Utf8PathBuf>,
    /// The sources that may be written for doctest, GoogleTest or Catch2. Only their includes tell for sure.
    pub hosted: BTreeSet<Utf8PathBuf>,
}

pub fn scattered_tests(project: &Project) -> Result<Scattered> {
    let files = files_with(project, &[OUR_MACROS.as_slice(), HOSTED_HEADER_WORDS.as_slice()].concat())?;
    let is_suite_outside_tests = |(path, text): &&(&Utf8Path, String)| {
        let is_in_tests = project.relative(path).starts_with("tests");
        sources::is_source(path)
            && !is_in_tests
            && OUR_MACROS.iter().any(|word| text.contains(word))
            && definitions(text, &TEST_MACRO).iter().any(Definition::is_ours)
    };
    let suites = files.iter().filter(is_suite_outside_tests).map(|(path, _)| path.to_path_buf()).collect();
    let has_hosted = files.iter().any(|(path, text)| includes_hosted(text) && !is_vendored(project, path, text));
    Ok(Scattered { suites, hosted: if has_hosted { hosted_sources(project)? } else { BTreeSet::new() } })
}

/// The sources that may be such tests or their helpers. Empty unless one of them defines a test.
fn hosted_sources(project: &Project) -> Result<BTreeSet<Utf8PathBuf>> {
    let (is_no_test, is_excluded) = (project.exclusion_or_build_output()?, sources::exclusion(project)?);
    let (mut found, mut has_tests) = (BTreeSet::new(), false);
    let wrappers = wrappers(project)?;
    for (path, text) in files_with(project, &["include"])? {
        let file = project.relative(path).into_string();
        let defines_tests = HOSTED_MACRO.is_match(&text) || wrappers.iter().any(|name| text.contains(name));
        let may_count = defines_tests || file.to_lowercase().contains("test") || includes_hosted(&text);
        if may_count && !is_no_test(&file) && !is_excluded(path) && !is_vendored(project, path, &text) {
            has_tests |= defines_tests;
            found.insert(path.to_owned());
        }
    }
    found.retain(|path| has_tests && sources::is_source(path));
    Ok(found)
}
