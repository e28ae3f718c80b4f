use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct InstallGodotArgs {}

pub fn run(project: &crate::project::Project, args: &InstallGodotArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
