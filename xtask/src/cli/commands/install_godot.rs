//! `gdextest install-godot`.

use anyhow::{Result, ensure};

use super::print;
use crate::cli::flags::ProjectFlags;
use crate::cli::options::given;
use crate::host::engine::{self, several};
use crate::host::project::Project;
use crate::model::version::{DownloadSource, VersionSpec};

#[derive(clap::Args, Debug)]
#[command(after_help = "Prints the path of the engine binary.")]
pub struct InstallGodotArgs {
    /// N.N or N.N.N [default: `godot_version` or `godot_versions`, else the version of project.godot, else 4.6]
    #[arg(value_name = "VERSION", value_parser = checked::<VersionSpec>)]
    release: Option<String>,
    /// auto, official, debian or the URL of a mirror [default: `godot_source`]
    #[arg(long, value_parser = checked::<DownloadSource>)]
    source: Option<String>,
    /// Install nothing if `test` would find an engine
    #[arg(long)]
    if_missing: bool,
}

pub fn run(flags: &ProjectFlags, args: &InstallGodotArgs) -> Result<()> {
    let mut settings = given(serde_json::json!({ "godot_version": args.release, "godot_source": args.source }));
    if args.release.is_some() {
        settings.insert("godot_versions".into(), serde_json::json!([]));
    }
    let project = Project::find_root(&flags.options(None, settings.into()))?;
    let mut projects: Vec<_> = several::requests(&project).iter().map(|it| several::only(&project, it)).collect();
    if projects.is_empty() {
        projects.push(project);
    }
    for project in &projects {
        let engine = if args.if_missing {
            engine::find_or_install(project)?
        } else {
            let is_online = !project.config.offline;
            ensure!(is_online, "`offline` is set, so nothing is downloaded; set GDEXTEST_OFFLINE=0 to go ahead");
            engine::install(&engine::Wanted::by(project), &project.config.godot_source)?
        };
        print(format_args!("{}\n", engine.path))?;
    }
    Ok(())
}

fn checked<T: TryFrom<String>>(text: &str) -> Result<String, T::Error> {
    T::try_from(text.to_owned()).map(|_| text.into())
}
