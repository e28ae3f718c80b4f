//! Finds GDScript suites without an engine, and rewrites scripts for a run.

mod annotations;
mod asserts;
mod built_in_scripts;
mod calls;
mod candidates;
mod checks;
mod coverage;
mod csharp;
mod editor_host;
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
mod unawaited;
mod unreadable;

pub use self::language::Gdscript;
use crate::host::project::Project;
use crate::model::settings::TestConfig;
use crate::model::test_case::{HostId, LanguageId};

/// The host of tests that ask for no other kind of engine: see `hosts`.
const HOST: HostId = HostId { language: LanguageId::GDSCRIPT, number: 0 };
/// A home-made suite may be a scene.
const SUITE_SUFFIXES: [&str; 3] = ["gd", "tscn", "scn"];

/// Whether a suite at `file` runs although `include` does not match it.
pub fn is_stray(project: &Project, file: &str) -> bool {
    has_default_include(project) && !file.starts_with("addons/")
}

/// Then suites run wherever they are.
fn has_default_include(project: &Project) -> bool {
    project.config.test.include == TestConfig::default().include
}

/// Whether a script's name says that it holds helpers for tests.
pub fn is_support(path: &str) -> bool {
    path.ends_with("_support.gd")
}
