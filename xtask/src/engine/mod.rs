//! Finds the Godot binary, or installs one.

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::project::Project;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct EngineArgs {
    /// The engine binary
    #[arg(long, visible_alias = "godot-exe", value_name = "PATH")]
    pub godot: Option<String>,
    /// Never download an engine
    #[arg(long)]
    pub offline: bool,
}

#[derive(Clone, Debug)]
pub struct Engine {
    /// Absolute.
    pub path: Utf8PathBuf,
    pub version: Version,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Version {
    pub major: u32,
    pub minor: u32,
    pub patch: u32,
}

pub fn find_or_install(project: &Project, args: &EngineArgs) -> Result<Engine> {
    Ok(Engine { path: std::env::var("GODOT")?.into(), version: Version { major: 4, minor: 6, patch: 3 } })
}
