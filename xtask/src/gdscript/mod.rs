//! Reads GDScript suites without an engine.

mod annotations;
mod asserts;
mod calls;
mod candidates;
mod checks;
mod classes;
mod finder;
mod framework;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod header;
mod hosted;
pub mod inheritance;
pub mod outline;
mod rewrite;
mod suite;
pub mod syntax;
mod unawaited;

use anyhow::{Context, Result};
use camino::Utf8PathBuf;
use globset::{GlobBuilder, GlobSet};

pub use self::classes::{GlobalClass, global_classes, resolve_path};
pub use self::finder::find_tests;
pub use self::header::Header;
pub use self::hosted::{GutSettings, hosted_options};
pub use self::rewrite::rewrite_suites;
pub use self::suite::Suite;
use crate::config::TestConfig;
use crate::godot::{Scope, walk};
use crate::project::Project;

/// The suites that can run, sorted by path. `targets` are as for `find_tests`.
pub fn discover(project: &Project, targets: &[Utf8PathBuf]) -> Result<Vec<Suite>> {
    Ok(find_tests(project, targets)?.suites)
}

/// Whether a suite at `file` runs although `include` does not match it.
pub fn is_stray(project: &Project, file: &str) -> bool {
    has_default_include(project) && !file.starts_with("addons/")
}

/// Then suites run wherever they are.
fn has_default_include(project: &Project) -> bool {
    project.config.test.include == TestConfig::default().include
}

/// Tells whether `[gdextest.test] exclude` names a file or a folder above it.
pub fn exclusion(project: &Project) -> Result<impl Fn(&str) -> bool + use<>> {
    let patterns: Vec<_> = project.config.test.exclude.iter().map(|pattern| pattern.trim_end_matches('/')).collect();
    let exclude = globs(&patterns)?;
    Ok(move |file: &str| {
        exclude.is_match(file) || file.match_indices('/').any(|(end, _)| exclude.is_match(&file[..end]))
    })
}

/// The `res://` paths of the files that `glob` matches.
pub fn find_files(project: &Project, glob: &str) -> Result<Vec<String>> {
    let glob = globs(&[glob])?;
    let files = project.godot_dir.iter().flat_map(|dir| walk(dir, Scope::Everything));
    Ok(files.filter(|file| glob.is_match(file)).map(|file| format!("res://{file}")).collect())
}

/// Whether a script's name says that it holds helpers for tests.
pub fn is_support(path: &str) -> bool {
    path.ends_with("_support.gd")
}

/// A `res://` path as a path relative to the project.
pub fn file_of(res_path: &str) -> &str {
    res_path.trim_start_matches("res://")
}

/// Matches paths relative to the project. `*` stays inside one folder.
pub fn globs(patterns: &[impl AsRef<str>]) -> Result<GlobSet> {
    let compile = |pattern: &str| {
        let glob = GlobBuilder::new(file_of(pattern).trim_start_matches("./")).literal_separator(true).build();
        glob.with_context(|| format!("`{pattern}` is not a valid glob"))
    };
    Ok(GlobSet::new(patterns.iter().map(|pattern| compile(pattern.as_ref())).collect::<Result<Vec<_>>>()?)?)
}
