use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct SconsArgs {}

pub fn run(project: &crate::project::ProjectArgs, args: &SconsArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
