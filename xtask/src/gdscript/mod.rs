//! Reads GDScript suites without an engine.

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::project::Project;
use crate::stage::Overlay;
use crate::test_case::TestCase;

#[derive(Clone, Debug, Default)]
pub struct Suite {
    /// The `res://` path.
    pub path: String,
    /// In source order. Empty for a helper, and for a file too broken to read.
    pub tests: Vec<TestCase>,
    /// Keys that the engine will list but that must not run, such as the neighbours of a focused test.
    pub ignored_keys: Vec<String>,
    /// Goes before each key to make the test's name: `describe_X/` below such a folder.
    pub name_prefix: String,
}

/// The suites that the config's globs accept, sorted by path. `targets` are absolute files and folders: they are
/// searched even where a walk would not enter, and a file counts whether or not a glob matches it.
pub fn discover(project: &Project, targets: &[Utf8PathBuf]) -> Result<Vec<Suite>> {
    Ok(Vec::new())
}

/// The `res://` paths of the files that `glob` matches.
pub fn find_files(project: &Project, glob: &str) -> Result<Vec<String>> {
    Ok(Vec::new())
}

/// Adds the suites whose `assert()` calls become soft assertions to `overlay`.
pub fn rewrite_asserts(project: &Project, suites: &[&Suite], overlay: &mut Overlay) -> Result<()> {
    Ok(())
}
