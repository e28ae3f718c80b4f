//! Turns the events of a run into console output and files.

use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::config::{Color, ReporterKind};
use crate::project::Project;
use crate::results::{RunRecord, TestResult};
use crate::test_case::TestCase;

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ReportArgs {
    /// The format of the report on stdout
    #[arg(long)]
    pub reporter: Option<ReporterKind>,
    /// Write the results as JSON
    #[arg(long, alias = "gdextest-json", value_name = "PATH")]
    pub json: Option<Utf8PathBuf>,
    /// Write the results as JUnit XML
    #[arg(long, alias = "gdextest-junit", value_name = "PATH")]
    pub junit: Option<Utf8PathBuf>,
    #[arg(long, value_name = "WHEN")]
    pub color: Option<Color>,
    /// Show the engine's output as it comes
    #[arg(long)]
    pub no_capture: bool,
    /// Print all of the engine's output after the report
    #[arg(long)]
    pub verbose: bool,
    /// Save all of the engine's output
    #[arg(long = "gdextest-raw-log", visible_alias = "raw-log", value_name = "PATH")]
    pub raw_log: Option<Utf8PathBuf>,
}

/// What happened, in the order in which the dispatcher heard of it.
#[derive(Debug)]
pub enum Event {
    RunStarted {
        tests: usize,
    },
    /// Parametrised tests and failures outside any test change the number of results to expect.
    TotalChanged {
        tests: usize,
    },
    TestStarted {
        worker: usize,
        test: TestCase,
    },
    TestSlow {
        id: String,
        after: Duration,
    },
    TestRetried {
        id: String,
        attempt: u32,
    },
    TestFinished(TestResult),
    /// Whole lines that an engine printed. Sent only if [`Reporters::wants_output`].
    Output {
        worker: usize,
        text: String,
    },
    /// A line for stderr that must not garble the progress display.
    Note(String),
}

pub struct Reporters {}

impl Reporters {
    /// Removes stale report files, so call it before anything that can fail.
    pub fn clear_stale(args: &ReportArgs) -> Result<()> {
        Ok(())
    }

    /// `rerun` is the command, with its flags, that reruns a test when the test's id is added.
    pub fn new(project: &Project, args: &ReportArgs, rerun: Vec<String>) -> Result<Reporters> {
        Ok(Reporters {})
    }

    pub fn wants_output(&self) -> bool {
        false
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        if let Event::TestFinished(result) = event {
            println!("{}", serde_json::to_string(result)?);
        }
        Ok(())
    }

    pub fn finish(self, record: &RunRecord) -> Result<()> {
        Ok(())
    }
}

/// Prints a selection: as `list` does, or as `--list` does when `as_flag`.
pub fn print_list(project: &Project, args: &ReportArgs, tests: &[&TestCase], as_flag: bool) -> Result<()> {
    Ok(())
}
