//! Finds GDScript suites without an engine, and rewrites scripts for a run.

mod annotations;
mod built_in_scripts;
mod candidates;
mod checks;
mod coverage;
mod csharp;
mod editor_host;
mod examined;
mod external;
mod finder;
mod framework;
#[cfg(any(test, fuzzing))]
pub mod fuzz;
mod hosted;
mod hosts;
mod inheritance;
mod language;
pub mod migrate;
mod mutants;
mod outline;
mod own_runners;
mod provider_options;
mod rewrite;
mod role;
mod suite;

use camino::Utf8Path;

pub use self::language::Gdscript;
use crate::host::godot::syntax::read_rewritable;
use crate::host::project::Project;
use crate::host::stage::Overlay;
use crate::model::paths::file_of;
use crate::model::settings::TestConfig;
use crate::model::test_case::{HostId, LanguageId};

/// The host of tests that ask for no other kind of engine: see `hosts`.
const HOST: HostId = HostId { language: LanguageId::GDSCRIPT, number: 0 };
/// A home-made suite may be a scene.
const SUITE_SUFFIXES: [&str; 3] = ["gd", "tscn", "scn"];

/// Whether a suite at `file` runs although `include` does not match it.
fn runs_without_include(project: &Project, file: &str) -> bool {
    has_default_include(project) && !file.starts_with("addons/")
}

/// With the default `include`, suites run wherever they are.
fn has_default_include(project: &Project) -> bool {
    project.config.test.include == TestConfig::default().include
}

/// Whether a script's name says that it holds helpers for tests.
pub fn is_support(path: &str) -> bool {
    path.ends_with("_support.gd")
}

/// The text that the script at the `res://` path `path` has in a run so far: that in `overlay`, or else the file's.
fn staged_source(overlay: &Overlay, godot_dir: &Utf8Path, path: &str) -> Option<String> {
    overlay.get(path).cloned().or_else(|| read_rewritable(&godot_dir.join(file_of(path))))
}
