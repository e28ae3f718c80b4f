//! `gdextest init`.

mod addon;
mod files;
mod workflow;

use anyhow::{Result, ensure};
use camino::Utf8Path;

use self::addon::Installation;
use super::print;
use crate::cli::choices::choice;
use crate::host::config;
use crate::host::project::Project;
use crate::model::options::ProjectOptions;
use crate::model::settings::CiProvider;
use crate::model::version::VersionSpec;
use crate::model::{embedded, status};

#[derive(clap::Args, Debug)]
pub struct InitArgs {
    /// Also write a CI workflow [default: for `ci_provider`]
    #[arg(long, value_name = "PROVIDER", require_equals = true, value_parser = choice::<CiProvider>())]
    ci: Option<Option<CiProvider>>,
    /// Run the tests on each of these versions of Godot, in the config and the workflow [default: `godot_versions`]
    #[arg(long, value_name = "LIST", value_delimiter = ',')]
    godot_versions: Vec<VersionSpec>,
    /// Replace the config and edited files of the addon, or with --ci only the workflow. Each is kept as a .bak file
    #[arg(long)]
    force: bool,
    /// Install the addon without the editor panel
    #[arg(long)]
    no_editor: bool,
}

impl InitArgs {
    fn starts_afresh(&self) -> bool {
        self.force && self.ci.is_none()
    }
}

pub fn run(project_args: &ProjectOptions, args: &InitArgs) -> Result<()> {
    let project = match Project::find(project_args) {
        // Starting afresh is one way to mend a config.
        Err(_) if args.starts_afresh() => Project::find_ignoring_config(project_args)?,
        found => found?,
    };
    let installation = match project.require_godot_dir() {
        Ok(dir) => plan_addon(dir, args)?,
        Err(_) if project.godot_dirs.is_empty() => None,
        Err(error) => {
            status::warning(format_args!("no addon is installed: {error}"));
            None
        }
    };
    let provider = args.ci.flatten().unwrap_or(project.config.ci_provider);
    let versions = if args.godot_versions.is_empty() { &project.config.godot_versions } else { &args.godot_versions };
    let versions: Vec<String> = versions.iter().map(ToString::to_string).collect();

    let path = project.root.join(config::FILE_NAME);
    let keeps_config = path.exists() && !args.starts_afresh();
    files::offer(&project, &path, &starter_config(&project, project_args, provider, &versions)?, args.starts_afresh())?;
    if keeps_config && !args.godot_versions.is_empty() {
        print(format_args!(
            "gdextest: set `godot_versions = {versions:?}` under [gdextest] in {}\n",
            config::FILE_NAME
        ))?;
    }
    if args.ci.is_some() {
        workflow::write(&project, provider, &versions, args.force)?;
    }
    installation.map_or(Ok(()), |installation| installation.apply(&project))
}

/// None if the addon has to stay as it is.
fn plan_addon(dir: &Utf8Path, args: &InitArgs) -> Result<Option<Installation>> {
    let installation = addon::plan(dir, !args.no_editor)?;
    if installation.edited.is_empty() || args.starts_afresh() {
        return Ok(Some(installation));
    }
    let reason = format!(
        "these files differ from gdextest's own:\n  {}\n\
         Delete them, or run `gdextest init --force` to replace them and the config, keeping each as a .bak file.",
        installation.edited.join("\n  ")
    );
    ensure!(args.force, "nothing was written, because {reason}");
    status::warning(format_args!("the addon is not updated, because {reason}"));
    Ok(None)
}

fn starter_config(
    project: &Project,
    project_args: &ProjectOptions,
    provider: CiProvider,
    versions: &[String],
) -> Result<String> {
    let mut starter: toml_edit::DocumentMut = embedded::text("templates/init/gdextest.toml").parse()?;
    if provider == CiProvider::Gitlab {
        starter["gdextest"]["ci_provider"] = toml_edit::value("gitlab");
    }
    if !versions.is_empty() {
        starter["gdextest"]["godot_versions"] = toml_edit::value(toml_edit::Array::from_iter(versions));
    }
    if let Some(dir) = project.godot_dir.as_ref().filter(|dir| **dir != project.root && dir.starts_with(&project.root))
        && (project_args.project_path.is_some() || project.config.project_path.is_some())
    {
        starter["gdextest"]["project_path"] = toml_edit::value(project.relative(dir).into_string());
    }
    Ok(starter.to_string())
}
