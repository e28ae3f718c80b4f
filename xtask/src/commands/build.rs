//! `gdextest build`.

use anyhow::Result;

use crate::cli::BuildArgs;
use crate::exit::Exit;
use crate::project::Project;
use crate::{cpp, rust, status};

pub fn run(project: &Project, args: &BuildArgs) -> Result<Exit> {
    if let Some(tests) = cpp::build(project, args, false)?.tests {
        status::note(format_args!("test library -> {}", project.relative(&tests.library)));
    }
    rust::build(project, args, false)?;
    Ok(Exit::Green)
}
