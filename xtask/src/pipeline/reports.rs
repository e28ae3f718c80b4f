//! Gives the reporters what they need to know of the project.

use anyhow::Result;

use crate::host::project::Project;
use crate::model::options::ReportOptions;
use crate::report::{ProjectFolders, Reporters, Setup};

pub fn setup(project: &Project, options: &ReportOptions) -> Setup {
    let godot_dir = project.godot_dir.as_ref().unwrap_or(&project.root).clone();
    let folders = ProjectFolders { root: project.root.clone(), godot_dir };
    Setup { options: options.clone(), config: project.config.test.clone(), folders }
}

pub fn open(project: &Project, options: &ReportOptions) -> Result<Reporters> {
    // Not the system's temporary directory, which is often held in memory.
    let spool_dir = if options.verbose { Some(project.build_dir()?) } else { None };
    Reporters::new(setup(project, options), spool_dir.as_deref())
}
