//! `gdextest scaffold`: wires gdextest into the project's own build.

mod edit;

use anyhow::{Result, ensure};

use self::edit::Edit;
use super::{doctor, print};
use crate::cli::flags::EngineFlags;
use crate::host::project::Project;
use crate::languages::{cpp, rust};
use crate::model::exit::Exit;
use crate::model::status;

#[derive(clap::Args, Debug)]
pub struct ScaffoldArgs {
    /// Make the changes instead of showing them
    #[arg(long)]
    pub apply: bool,
    /// Replace testsupport/entry.cpp and tests/smoke.cpp if they exist
    #[arg(long)]
    pub force: bool,
    #[command(flatten)]
    pub engine: EngineFlags,
}

pub fn run(project: &Project, args: &ScaffoldArgs) -> Result<Exit> {
    let cargo_files = rust::scaffold::files(project)?;
    let has_cargo = cargo_files.is_some();
    let files = [cpp::scaffold::files(project, args.force)?, cargo_files.unwrap_or_default()].concat();
    ensure!(
        !files.is_empty() || has_cargo,
        "{} has neither an SConstruct nor a Cargo.toml to add gdextest to; `gdextest test` works without them",
        project.root
    );
    let edits = files.into_iter().filter_map(|(path, text)| Edit::new(path, &text).transpose());
    let edits = edits.collect::<Result<Vec<_>>>()?;
    if edits.is_empty() {
        status::note("nothing to change: the project has gdextest already");
    } else if !args.apply {
        // A thousand lines of our own code would bury the changes to the user's.
        let (copies, own): (Vec<_>, Vec<_>) = edits.iter().partition(|edit| rust::is_in_copy(&edit.path));
        print(own.iter().map(|edit| edit.diff(project)).collect::<String>())?;
        if !copies.is_empty() {
            let (count, folder) = (copies.len(), rust::COPY);
            status::note(format_args!("not shown: {count} files of the `gdextest` crate, in {folder}"));
        }
        status::note("nothing was written; `gdextest scaffold --apply` makes these changes");
        return Ok(Exit::Error);
    }
    apply(project, &edits)?;
    doctor::examine(project)
}

fn apply(project: &Project, edits: &[Edit]) -> Result<()> {
    let mut copied = 0;
    for edit in edits {
        let name = project.relative(&edit.path);
        match edit.apply()? {
            Some(backup) => {
                status::note(format_args!("changed {name}; the old version is {}", project.relative(&backup)))
            }
            None if rust::is_in_copy(&edit.path) => copied += 1,
            None => status::note(format_args!("wrote {name}")),
        }
    }
    if copied > 0 {
        status::note(format_args!("wrote {copied} files of the `gdextest` crate in {}", rust::COPY));
    }
    Ok(())
}
