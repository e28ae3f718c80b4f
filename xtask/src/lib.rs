//! The gdextest tool: everything that happens outside the engine.
//!
//! An existing xtask adopts it with one call to [`run`]. Nothing else in this crate is a stable interface.

mod cli;
#[cfg(any(test, fuzzing))]
mod fuzz;
mod host;
mod languages;
mod model;
mod pipeline;
mod report;
mod runner;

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
    cli::main(arguments.into_iter().map(Into::into).collect())
}
