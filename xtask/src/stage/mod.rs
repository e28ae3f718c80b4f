//! A private view of the user's Godot project, for one run.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8Path;

use crate::engine::Engine;
use crate::host::{Extension, Host};
use crate::project::Project;
use crate::test_case::Language;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct StageArgs {
    /// Never run the engine's importer
    #[arg(long)]
    pub no_auto_import: bool,
}

/// Files that the engine sees in place of the user's, by `res://` path.
pub type Overlay = BTreeMap<String, String>;

pub struct StageRequest<'a> {
    pub language: Language,
    /// The folder of the user's `project.godot`; None for an empty project.
    pub godot_dir: Option<&'a Utf8Path>,
    pub extensions: &'a [Extension],
    pub overlay: &'a Overlay,
    pub args: &'a StageArgs,
}

/// Stages the project in the empty directory `dir`, importing first where that is needed.
pub fn stage(project: &Project, engine: &Engine, request: &StageRequest, dir: &Utf8Path) -> Result<Host> {
    anyhow::bail!("no stage")
}
