use anyhow::Result;

use crate::exit::Exit;

pub fn run(project: &crate::project::Project) -> Result<Exit> {
    Ok(Exit::Error)
}
