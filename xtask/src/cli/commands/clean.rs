//! `gdextest clean`.

use anyhow::Result;

use crate::host::project::{Project, owned};
use crate::model::exit::Exit;
use crate::model::options::ProjectOptions;
use crate::model::status;

pub fn run(project: &ProjectOptions) -> Result<Exit> {
    let project = Project::find_root(project)?;
    let build_dir = project.root.join(&project.config.build_dir);
    if build_dir.is_dir() && project.is_earlier_build_dir(&build_dir) {
        project.build_dir()?;
    }
    let mut exit = Exit::Green;
    for dir in [build_dir, project.root.join(&project.config.fixture.directory), project.fallback_build_dir()?] {
        if dir.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            match owned::remove(&dir) {
                Ok(()) => status::note(format_args!("removed {}", project.relative(&dir))),
                Err(error) => {
                    status::error(format_args!("{error:#}"));
                    exit = Exit::Error;
                }
            }
        }
    }
    Ok(exit)
}
