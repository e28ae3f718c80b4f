//! `gdextest init`.

mod addon;
mod files;
mod workflow;

use anyhow::Result;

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
    /// Replace files that differ, keeping each as a .bak file
    #[arg(long)]
    force: bool,
    /// Install the addon without the editor panel
    #[arg(long)]
    no_editor: bool,
}

pub fn run(project_args: &ProjectOptions, args: &InitArgs) -> Result<()> {
    let project = match Project::find(project_args) {
        // Starting afresh is one way to mend a config.
        Err(_) if args.force => Project::find_ignoring_config(project_args)?,
        found => found?,
    };
    let installation = project.godot_dir.as_ref().map(|dir| addon::plan(dir, args)).transpose()?;

    let provider = args.ci.flatten().unwrap_or(project.config.ci_provider);
    let mut starter: toml_edit::DocumentMut = embedded::text("templates/init/gdextest.toml").parse()?;
    if provider == CiProvider::Gitlab {
        starter["gdextest"]["ci_provider"] = toml_edit::value("gitlab");
    }
    let versions = if args.godot_versions.is_empty() { &project.config.godot_versions } else { &args.godot_versions };
    let versions: Vec<String> = versions.iter().map(ToString::to_string).collect();
    if !versions.is_empty() {
        starter["gdextest"]["godot_versions"] = toml_edit::value(toml_edit::Array::from_iter(&versions));
    }
    if let Some(dir) = project.godot_dir.as_ref().filter(|dir| **dir != project.root && dir.starts_with(&project.root))
        && (project_args.project_path.is_some() || project.config.project_path.is_some())
    {
        starter["gdextest"]["project_path"] = toml_edit::value(project.relative(dir).as_str().replace('\\', "/"));
    }
    files::offer(&project, &project.root.join(config::FILE_NAME), &starter.to_string(), args.force)?;

    if args.ci.is_some() {
        workflow::write(&project, provider, &versions, args.force)?;
    }
    match (installation, project.require_godot_dir()) {
        (Some(installation), _) => installation.apply(&project)?,
        (None, Err(error)) if !project.godot_dirs.is_empty() => {
            status::warning(format_args!("no addon was installed: {error}"))
        }
        (None, _) => {}
    }
    Ok(())
}
