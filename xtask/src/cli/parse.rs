//! Reads the command line, in which `test` may be left out.

use std::ffi::OsString;

use clap::{CommandFactory, Parser};

use super::commands::{Cli, Command};
use super::spellings;
use crate::report::files::{Kind, make_room};

pub fn parse(arguments: Vec<OsString>) -> Cli {
    let (mut arguments, engine_flags) = spellings::translate(arguments);
    if needs_default_command(&arguments) {
        arguments.insert(0, "test".into());
    }
    let parsed = Cli::try_parse_from(std::iter::once(&"gdextest".into()).chain(&arguments));
    let mut cli = parsed.unwrap_or_else(|error| {
        if error.use_stderr() && arguments.iter().any(|argument| argument == "test" || argument == "check") {
            clear_named_reports(&arguments);
        }
        error.exit()
    });
    if let Command::Test(args) | Command::List(args) = &mut cli.command {
        args.engine_flags = engine_flags;
    }
    cli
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
    let cli = Cli::command();
    let is_global = |flag: &str| cli.get_arguments().any(|arg| flag.strip_prefix("--") == arg.get_long());
    let mut words = arguments.iter().map(|argument| argument.to_string_lossy());
    while let Some(word) = words.next() {
        match word.split_once('=') {
            Some((flag, _)) if is_global(flag) => {}
            None if is_global(&word) => _ = words.next(),
            _ => {
                let asks_for_help = ["help", "-h", "--help", "-V", "--version"].contains(&&*word);
                return !asks_for_help && cli.find_subcommand(&*word).is_none();
            }
        }
    }
    true
}
