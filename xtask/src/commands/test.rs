use anyhow::Result;

use crate::exit::Exit;

pub fn run(project: &crate::project::ProjectArgs, args: &crate::cli::TestArgs) -> Result<Exit> {
    Ok(Exit::Error)
}

pub fn list(project: &crate::project::ProjectArgs, args: &crate::cli::TestArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
