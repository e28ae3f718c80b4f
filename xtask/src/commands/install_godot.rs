//! `gdextest install-godot`.

use anyhow::{Result, ensure};

use super::print;
use crate::engine::{self, EngineArgs, Source, VersionSpec};
use crate::exit::Exit;
use crate::project::{Project, ProjectArgs};

#[derive(clap::Args, Debug)]
#[command(after_help = "Prints the path of the engine binary.")]
pub struct InstallGodotArgs {
    /// N.N or N.N.N [default: `godot_version`, else the version of project.godot, else the minimum]
    #[arg(value_name = "VERSION")]
    release: Option<VersionSpec>,
    /// auto, official, debian or the URL of a mirror [default: `godot_source`]
    #[arg(long)]
    source: Option<Source>,
    /// Install nothing if `test` would find an engine
    #[arg(long)]
    if_missing: bool,
}

pub fn run(project: &ProjectArgs, args: &InstallGodotArgs) -> Result<Exit> {
    let mut project = Project::find_root(project)?;
    project.config.godot_version = args.release.or(project.config.godot_version);
    project.config.godot_source = args.source.clone().unwrap_or(project.config.godot_source);
    let engine = if args.if_missing {
        engine::find_or_install(&project, &EngineArgs::default())?
    } else {
        ensure!(
            !project.config.offline,
            "`offline` is set, so nothing is downloaded; set GDEXTEST_OFFLINE=0 to go ahead"
        );
        engine::install(&engine::Wanted::by(&project), &project.config.godot_source)?
    };
    print(format_args!("{}\n", engine.path))?;
    Ok(Exit::Green)
}
