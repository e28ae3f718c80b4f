//! `gdextest completions`.

use anyhow::Result;
use clap::{Args, CommandFactory};

use super::{Cli, print};
use crate::cli::flags::{ProjectFlags, TestFlags};

#[derive(clap::Args, Debug)]
pub struct CompletionsArgs {
    shell: clap_complete::Shell,
}

pub fn run(args: &CompletionsArgs) -> Result<()> {
    let mut script = Vec::new();
    // Without a command, `test` is meant, so its flags belong to the top level too.
    let flags = TestFlags::augment_args(ProjectFlags::augment_args(clap::Command::new("gdextest")));
    let cli = Cli::command();
    let commands = cli.get_subcommands().filter(|command| !command.is_hide_set()).cloned();
    clap_complete::generate(args.shell, &mut flags.subcommands(commands), "gdextest", &mut script);
    print(String::from_utf8(script)?)
}
