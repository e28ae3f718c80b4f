//! Reads the command line, in which `test` may be left out.

use std::ffi::OsString;
use std::path::Path;

use clap::{CommandFactory, Parser};

use super::commands::{Cli, Command};
use super::spellings;
use crate::model::status;
use crate::report::files::{Kind, make_room};

pub fn parse(typed: &[OsString]) -> Cli {
    let (mut arguments, engine_flags) = spellings::translate(typed.to_vec());
    if needs_default_command(&arguments) {
        arguments.insert(0, "test".into());
    }
    let mut cli = try_parse(&arguments).unwrap_or_else(|error| {
        if error.use_stderr() && arguments.iter().any(|argument| argument == "test" || argument == "check") {
            clear_named_reports(&arguments);
        }
        _ = error.print();
        suggest_command(typed);
        std::process::exit(error.exit_code())
    });
    if let Command::Test(args) | Command::List(args) = &mut cli.command {
        args.engine_flags = engine_flags;
    }
    cli
}

fn try_parse(arguments: &[OsString]) -> clap::error::Result<Cli> {
    Cli::try_parse_from(std::iter::once(&"gdextest".into()).chain(arguments))
}

/// A mistyped command is taken for a target of `test`. When that has led nowhere, this names the command.
pub fn suggest_command(typed: &[OsString]) {
    let Some(position) = command_position(typed).filter(|_| needs_default_command(typed)) else { return };
    let word = typed[position].to_string_lossy();
    let distance = |command: &&str| strsim::damerau_levenshtein(command, &word);
    let cli = Cli::command();
    let commands = cli.get_subcommands().filter(|command| !command.is_hide_set()).map(clap::Command::get_name);
    let Some(command) = commands.filter(|command| distance(command) <= command.len() / 3).min_by_key(distance) else {
        return;
    };
    let mut corrected = typed.to_vec();
    corrected[position] = command.into();
    if !Path::new(&*word).exists() && try_parse(&corrected).is_ok() {
        status::note(format_args!("did you mean the command `{command}`?"));
    }
}

/// A run that ends in a usage error must not leave an earlier run's results to be taken for its own.
fn clear_named_reports(arguments: &[OsString]) {
    let words: Vec<_> = arguments.iter().filter_map(|argument| argument.to_str()).collect();
    let pairs = words.iter().zip(words.iter().skip(1)).map(|(flag, value)| (*flag, *value));
    for (flag, path) in pairs.chain(words.iter().filter_map(|word| word.split_once('='))) {
        if ["--json", "--junit"].contains(&flag) {
            let _ = make_room(path.into(), Kind::Json).or_else(|_| make_room(path.into(), Kind::Junit));
        }
    }
}

fn needs_default_command(arguments: &[OsString]) -> bool {
    let Some(position) = command_position(arguments) else { return true };
    let word = arguments[position].to_string_lossy();
    let asks_for_help = ["help", "-h", "--help", "-V", "--version"].contains(&&*word);
    !asks_for_help && Cli::command().find_subcommand(&*word).is_none()
}

/// Where a command would stand: after the global flags and their values.
fn command_position(arguments: &[OsString]) -> Option<usize> {
    let cli = Cli::command();
    let is_global = |flag: &str| cli.get_arguments().any(|arg| flag.strip_prefix("--") == arg.get_long());
    let mut words = arguments.iter().map(|argument| argument.to_string_lossy()).enumerate();
    while let Some((position, word)) = words.next() {
        match word.split_once('=') {
            Some((flag, _)) if is_global(flag) => {}
            None if is_global(&word) => _ = words.next(),
            _ => return Some(position),
        }
    }
    None
}
