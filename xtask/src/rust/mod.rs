//! Builds Rust extensions with their tests.

use anyhow::Result;
use camino::Utf8Path;

use crate::cli::BuildArgs;
use crate::engine::Engine;
use crate::host::{Extension, Host};
use crate::project::Project;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct CargoArgs {}

#[derive(Debug, Default)]
pub struct RustBuild {
    /// The project's extensions, freshly built, for the hosts of other languages.
    pub extensions: Vec<Extension>,
}

/// Builds the crates that have tests. `needs_extension` asks for the other extension crates too.
pub fn build(project: &Project, args: &BuildArgs, needs_extension: bool) -> Result<RustBuild> {
    Ok(RustBuild::default())
}

/// Stages a host for each crate with tests, below the empty directory `dir`.
pub fn stage(
    project: &Project,
    engine: &Engine,
    build: &RustBuild,
    others: &[Extension],
    options: &crate::stage::StageArgs,
    dir: &Utf8Path,
) -> Result<Vec<Host>> {
    Ok(Vec::new())
}

/// Explains an engine that died during boot, if Rust is the likely cause.
pub fn explain_boot_failure(exit_code: Option<i32>, output: &str) -> Option<String> {
    None
}
