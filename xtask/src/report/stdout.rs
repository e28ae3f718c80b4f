//! Standard output for reports. Trouble with it never stops a run.

use std::io::{self, BufWriter, ErrorKind, Write};

use anstream::{AutoStream, ColorChoice};
use anyhow::{Context, Result};

use crate::model::settings::Color;

pub struct Stdout {
    stream: BufWriter<AutoStream<io::Stdout>>,
    /// The first error; nothing is written after it.
    state: io::Result<()>,
}

impl Stdout {
    pub fn new(color: Color) -> Stdout {
        // Forcing wins over NO_COLOR here, which is the opposite of anstream's order.
        let is_forced = std::env::var_os("CLICOLOR_FORCE").is_some_and(|on| !on.is_empty() && on != "0");
        let choice = match color {
            Color::Never => ColorChoice::Never,
            Color::Auto if !is_forced => ColorChoice::Auto,
            Color::Auto | Color::Always => ColorChoice::Always,
        };
        Stdout { stream: BufWriter::new(AutoStream::new(io::stdout(), choice)), state: Ok(()) }
    }

    pub fn write(&mut self, write: impl FnOnce(&mut dyn Write) -> io::Result<()>) {
        if self.state.is_ok() {
            self.state = write(&mut self.stream).and_then(|()| self.stream.flush());
        }
    }

    pub fn print(&mut self, text: &str) {
        self.write(|out| out.write_all(text.as_bytes()));
    }

    /// A reader that has seen enough, such as `head`, is no error. A full disk is.
    pub fn finish(self) -> Result<()> {
        match self.state {
            Err(error) if error.kind() == ErrorKind::BrokenPipe => Ok(()),
            state => state.context("cannot write the report to stdout"),
        }
    }
}

/// The output of a command that has no report, exactly as given.
pub fn print(text: impl std::fmt::Display) -> Result<()> {
    let mut stdout = Stdout::new(Color::Always);
    stdout.print(&text.to_string());
    stdout.finish()
}

pub fn print_to_stderr(text: &str) {
    // A closed stderr must not stop a run.
    let _ = io::stderr().write_all(text.as_bytes());
}
