use anyhow::Result;

use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct MergeArgs {}

pub fn merge(args: &MergeArgs) -> Result<Exit> {
    Ok(Exit::Error)
}

#[derive(clap::Args, Debug)]
pub struct AggregateArgs {}

pub fn aggregate(args: &AggregateArgs) -> Result<Exit> {
    Ok(Exit::Error)
}
