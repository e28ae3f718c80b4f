//! The tool's own messages. They go to stderr, which leaves stdout to reports.

use std::fmt::Display;
use std::io::Write;

pub fn note(message: impl Display) {
    // A closed stderr must not stop a run.
    let _ = writeln!(anstream::stderr(), "gdextest: {message}");
}

pub fn warning(message: impl Display) {
    note(format_args!("warning: {message}"));
}

pub fn error(message: impl Display) {
    note(format_args!("error: {message}"));
}
