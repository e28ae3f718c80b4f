use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct InitArgs {}

pub fn run(project: &crate::project::ProjectArgs, args: &InitArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
