use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct ScaffoldArgs {}

pub fn run(project: &crate::project::Project, args: &ScaffoldArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
