//! The gdextest tool: everything that happens outside the engine.
//!
//! An existing xtask adopts it with one call to [`run`]. Nothing else in this crate is a stable interface.

mod archive;
mod census;
mod changed;
mod cli;
mod commands;
mod config;
mod coverage;
mod cpp;
mod digest;
mod disk;
mod embedded;
mod engine;
mod exit;
mod file_kinds;
mod fixture;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod gdscript;
mod godot;
mod host;
mod launcher;
mod migrate;
mod mutate;
mod private_copy;
mod project;
mod report;
mod results;
mod run;
mod rust;
mod sanitize;
mod select;
mod snapshot;
mod sources;
mod stack;
mod stage;
mod status;
mod test_case;
mod watch;

use std::ffi::OsString;
use std::process::ExitCode;

/// Runs gdextest with `arguments`, which do not include the program's name.
///
/// ```no_run
/// fn main() -> std::process::ExitCode {
///     // `cargo xtask gdextest …`
///     gdextest_cli::run(std::env::args_os().skip(2))
/// }
/// ```
pub fn run(arguments: impl IntoIterator<Item = impl Into<OsString>>) -> ExitCode {
    let arguments: Vec<OsString> = arguments.into_iter().map(Into::into).collect();
    if let Some(answer) = launcher::answer(&arguments) {
        return answer;
    }
    let cli = cli::parse(arguments);
    exit::conclude(commands::dispatch(cli))
}
