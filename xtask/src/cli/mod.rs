//! The command line: the only layer that knows `clap`, and the only one that lists the languages.

mod choices;
mod commands;
mod fingerprint;
mod flags;
mod options;
mod parse;
mod spellings;

use std::ffi::OsString;
use std::path::Path;
use std::process::ExitCode;

use crate::model::exit::Exit;
use crate::model::status;
use crate::report::messages;

pub fn main(arguments: Vec<OsString>) -> ExitCode {
    // The launcher scripts ask this before they run a binary.
    if let [flag, checkout] = &arguments[..]
        && flag == "--built-from"
    {
        let fingerprint = fingerprint::fingerprint(Path::new(checkout), &Path::new(checkout).join("xtask"));
        let is_same = fingerprint.is_ok_and(|fingerprint| fingerprint == env!("GDEXTEST_FINGERPRINT"));
        return if is_same { ExitCode::SUCCESS } else { ExitCode::FAILURE };
    }
    status::SINK.get_or_init(|| messages::show);
    let exit = Exit::announce(commands::dispatch(parse::parse(&arguments)));
    if exit == Exit::NothingSelected {
        parse::suggest_command(&arguments);
    }
    ExitCode::from(exit as u8)
}
