//! The command line: the only layer that knows `clap`, and the only one that lists the languages.

mod choices;
mod commands;
mod fingerprint;
mod flags;
mod launcher;
mod options;
mod parse;

use std::ffi::OsString;
use std::process::ExitCode;

use crate::model::exit::{Exit, NothingSelected};
use crate::model::status;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    if let Some(answer) = launcher::answer(&arguments) {
        return answer;
    }
    let exit = commands::dispatch(parse::parse(arguments)).unwrap_or_else(|error| {
        status::error(format_args!("{error:#}"));
        if error.is::<NothingSelected>() { Exit::NothingSelected } else { Exit::Error }
    });
    ExitCode::from(exit as u8)
}
