//! The command line.

mod test_args;

use std::ffi::OsString;

use clap::{CommandFactory, Parser, Subcommand};

use crate::commands;
use crate::project::ProjectArgs;
pub use test_args::*;

/// Builds a Godot project's C++, Rust and GDScript tests and runs them in a real engine.
///
/// Without a command, `test` is meant.
#[derive(Parser, Debug)]
#[command(name = "gdextest", version, propagate_version = true)]
pub struct Cli {
    #[command(flatten)]
    pub project: ProjectArgs,
    #[command(subcommand)]
    pub command: Command,
}

#[derive(Subcommand, Debug)]
pub enum Command {
    /// Build and run the tests
    Test(TestArgs),
    /// Print the tests that `test` would run
    List(TestArgs),
    /// Build the native tests without running them
    Build(BuildArgs),
    /// Build the tests and pack them, to run elsewhere with `test --archive`
    Archive(commands::archive::ArchiveArgs),
    /// Write a starter config, install the GDScript addon, and optionally a CI workflow
    Init(commands::init::InitArgs),
    /// Wire gdextest into the project's build
    Scaffold(commands::scaffold::ScaffoldArgs),
    /// Check the project and the machine
    Doctor(commands::doctor::DoctorArgs),
    /// Merge result files
    Report(commands::report::MergeArgs),
    /// Merge JUnit files
    Aggregate(commands::report::AggregateArgs),
    /// Convert GUT or gdUnit4 suites
    Migrate(commands::migrate::MigrateArgs),
    /// Install an engine into the user's cache
    InstallGodot(commands::install_godot::InstallGodotArgs),
    /// Delete what gdextest built
    Clean,
    /// Print a completion script for a shell
    Completions(commands::completions::CompletionsArgs),
    /// Print the JSON schema of the config file
    Schema,
    /// What the SConscript calls
    #[command(hide = true)]
    Scons(commands::scons::SconsArgs),
}

pub fn parse(arguments: Vec<OsString>) -> Cli {
    let (mut arguments, engine_flags) = split_engine_flags(arguments);
    if needs_default_command(&arguments) {
        arguments.insert(0, "test".into());
    }
    let parsed = Cli::try_parse_from(std::iter::once(&"gdextest".into()).chain(&arguments));
    let mut cli = parsed.unwrap_or_else(|error| {
        if error.use_stderr() && arguments.iter().any(|argument| argument == "test") {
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
        if ["--json", "--junit", "--gdextest-json", "--gdextest-junit"].contains(&flag) {
            let _ = crate::report::files::clear(path.into());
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

/// Takes out the `--gdextest-*` arguments that the tool has no flag for. They go to the engine unchanged.
fn split_engine_flags(arguments: Vec<OsString>) -> (Vec<OsString>, Vec<String>) {
    let cli = Cli::command();
    let test = cli.find_subcommand("test").expect("declared above");
    let is_known = |name: &str| {
        test.get_arguments()
            .any(|arg| arg.get_long() == Some(name) || arg.get_all_aliases().is_some_and(|all| all.contains(&name)))
    };
    let (engine_flags, own): (Vec<_>, Vec<_>) = arguments.into_iter().partition(|argument| {
        let argument = argument.to_string_lossy();
        let name = argument.split('=').next().and_then(|flag| flag.strip_prefix("--"));
        name.is_some_and(|name| name.starts_with("gdextest-") && !is_known(name))
    });
    (own, engine_flags.iter().map(|flag| flag.to_string_lossy().into_owned()).collect())
}
