//! `gdextest clean`.

use anyhow::{Result, ensure};

use crate::host::project::{Project, owned};
use crate::model::options::ProjectOptions;
use crate::model::status;

pub fn run(project: &ProjectOptions) -> Result<()> {
    let project = Project::find_root(project)?;
    let build_dir = project.root.join(&project.config.build_dir);
    if build_dir.is_dir() && project.is_earlier_build_dir(&build_dir) {
        project.build_dir()?;
    }
    let mut failures = Vec::new();
    for dir in [build_dir, project.root.join(&project.config.fixture.directory), project.fallback_build_dir()?] {
        if dir.read_dir().is_ok_and(|mut entries| entries.next().is_some()) {
            match owned::remove(&dir) {
                Ok(()) => status::note(format_args!("removed {}", project.relative(&dir))),
                Err(error) => failures.push(format!("{error:#}")),
            }
        }
    }
    ensure!(failures.is_empty(), failures.join("\n"));
    Ok(())
}
