use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct DoctorArgs {}

pub fn run(project: &crate::project::ProjectArgs, args: &DoctorArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
