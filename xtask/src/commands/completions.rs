//! `gdextest completions`.

use anyhow::Result;
use clap::CommandFactory;

use super::print;
use crate::cli::Cli;
use crate::exit::Exit;

#[derive(clap::Args, Debug)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn run(args: &CompletionsArgs) -> Result<Exit> {
    let mut script = Vec::new();
    clap_complete::generate(args.shell, &mut Cli::command(), "gdextest", &mut script);
    print(String::from_utf8(script)?)?;
    Ok(Exit::Green)
}
