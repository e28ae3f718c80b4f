use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct MigrateArgs {}

pub fn run(project: &crate::project::Project, args: &MigrateArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
