//! How a command ends.

use std::process::ExitCode;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Exit {
    Green = 0,
    /// A test or a gate failed.
    Red = 1,
    /// A usage, config, build or set-up error.
    Error = 2,
    NothingSelected = 4,
    Interrupted = 130,
}

pub fn conclude(outcome: anyhow::Result<Exit>) -> ExitCode {
    let exit = outcome.unwrap_or_else(|error| {
        crate::status::error(format_args!("{error:#}"));
        Exit::Error
    });
    ExitCode::from(exit as u8)
}
