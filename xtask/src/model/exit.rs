//! How a command ends.

use std::fmt::{self, Display, Formatter};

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

impl Exit {
    pub fn of(error: &anyhow::Error) -> Exit {
        match error {
            _ if error.is::<NothingSelected>() => Exit::NothingSelected,
            _ if error.is::<Interrupted>() => Exit::Interrupted,
            _ => Exit::Error,
        }
    }

    /// Tells the user of an error.
    pub fn announce(outcome: anyhow::Result<Exit>) -> Exit {
        outcome.unwrap_or_else(|error| {
            let exit = Exit::of(&error);
            if exit != Exit::Interrupted {
                super::status::error(format_args!("{error:#}"));
            }
            exit
        })
    }
}

/// No test ran, and why.
#[derive(Debug)]
pub struct NothingSelected(pub String);

impl Display for NothingSelected {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str(&self.0)
    }
}

impl std::error::Error for NothingSelected {}

/// The user pressed Ctrl-C.
#[derive(Debug)]
pub struct Interrupted;

impl Display for Interrupted {
    fn fmt(&self, f: &mut Formatter) -> fmt::Result {
        f.write_str("interrupted")
    }
}

impl std::error::Error for Interrupted {}
