use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct CompletionsArgs {}

pub fn run(args: &CompletionsArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
