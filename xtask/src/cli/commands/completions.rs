//! `gdextest completions`.

use anyhow::Result;
use clap::Args;
use clap::builder::Resettable::Reset;

use super::print;
use crate::cli::flags::{ProjectFlags, TestFlags};

pub fn run(shell: clap_complete::Shell, cli: clap::Command) -> Result<()> {
    let mut script = Vec::new();
    // Without a command, `test` is meant, so its flags belong to the top level too.
    let flags = TestFlags::augment_args(ProjectFlags::augment_args(clap::Command::new("gdextest")));
    let commands = cli.get_subcommands().filter(|command| !command.is_hide_set()).map(without_hidden_flags);
    clap_complete::generate(shell, &mut without_hidden_flags(&flags).subcommands(commands), "gdextest", &mut script);
    print(String::from_utf8(script)?)
}

/// The generator would offer those too, and some have names that no shell can spell.
fn without_hidden_flags(command: &clap::Command) -> clap::Command {
    let shown = command.get_arguments().filter(|flag| !flag.is_hide_set()).cloned();
    // A flag's relations may name a hidden one.
    let flags = shown.map(|flag| {
        flag.conflicts_with(Reset::<clap::Id>)
            .requires(Reset::<clap::Id>)
            .overrides_with(Reset::<clap::Id>)
            .group(Reset::<clap::Id>)
    });
    clap::Command::new(&*command.get_name().to_owned().leak())
        .about(command.get_about().cloned().unwrap_or_default())
        .args(flags)
}
