//! Turns the events of a run into console output and files.

mod diff;
mod engine_log;
mod events;
mod failure;
pub mod files;
mod github;
pub mod html;
pub mod json;
pub mod junit;
mod kinds;
mod list;
pub mod merge;
mod outcome;
pub mod pretty;
mod progress;
mod rerun;
pub mod source_digest;
mod sources;
pub mod stdout;
mod tap;
#[cfg(test)]
mod tests;
mod text;

use std::io::Write;
use std::time::Duration;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use crate::config::{Color, ReporterKind};
use crate::project::Project;
use crate::results::{RunRecord, TestResult};
use crate::status;
use crate::test_case::TestCase;
use engine_log::EngineLog;
use events::EventStream;
use kinds::Kind;
pub use list::print_list;
pub use outcome::Report;
use pretty::Pretty;
use progress::Progress;
use rerun::Rerun;
use sources::Sources;
use stdout::Stdout;
pub use text::uncolored;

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
    /// Write one HTML file that needs no network, and add the run to the history
    #[arg(long, value_name = "PATH", num_args = 0..=1, default_missing_value = html::DEFAULT_PATH)]
    pub html_report: Option<Utf8PathBuf>,
    /// Write the JSON events to numbered files in DIR in place of stdout
    #[arg(long, value_name = "DIR")]
    pub output_dir: Option<Utf8PathBuf>,
    /// When to colour the report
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

pub struct Reporters {
    args: ReportArgs,
    sources: Sources,
    rerun: Rerun,
    format: Format,
    stdout: Stdout,
    progress: Progress,
    log: EngineLog,
}

/// What goes to stdout.
enum Format {
    Pretty(Pretty),
    Events(EventStream),
    Tap,
    Junit,
}

impl Reporters {
    /// Removes stale report files, so call it before anything that can fail.
    pub fn clear_stale(args: &ReportArgs) -> Result<()> {
        let ReportArgs { json, junit, html_report, raw_log, output_dir, .. } = args;
        let reports = [(json, Kind::Json), (junit, Kind::Junit), (html_report, Kind::Html), (raw_log, Kind::Log)];
        files::make_room_for_all(reports).and(output_dir.as_deref().map_or(Ok(()), events::clear_directory))
    }

    /// `rerun` is the command, with its flags, that reruns a test when the test's id is added.
    pub fn new(project: &Project, args: &ReportArgs, rerun: Vec<String>) -> Result<Reporters> {
        let config = &project.config.test;
        let (sources, rerun) = (Sources::of(project), Rerun(rerun));
        let format = match args.kind(project) {
            ReporterKind::Pretty => Format::Pretty(Pretty::new(rerun.clone())),
            ReporterKind::Json => Format::Events(EventStream::new(args.output_dir.clone(), sources.clone())),
            ReporterKind::Tap => Format::Tap,
            ReporterKind::Junit => Format::Junit,
        };
        let color = args.color.filter(|color| *color != Color::Auto).unwrap_or(config.color);
        Ok(Reporters {
            progress: Progress::new(!matches!(format, Format::Events(_))),
            stdout: Stdout::new(color),
            log: EngineLog::new(project, args)?,
            args: args.clone(),
            sources,
            rerun,
            format,
        })
    }

    pub fn hide_progress(&mut self) {
        self.progress.clear();
        self.progress = Progress::new(false);
    }

    pub fn wants_output(&self) -> bool {
        self.args.no_capture || self.log.is_open() || matches!(self.format, Format::Events(_))
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        self.progress.event(event);
        if let Event::Output { text, .. } = event {
            self.log.append(text)?;
            if self.args.no_capture {
                self.progress.suspend(|| engine_log::echo(text));
            }
        }
        if let Some(note) = note(event) {
            self.progress.suspend(|| status::note(note));
        }
        let text = match &mut self.format {
            Format::Pretty(pretty) => pretty.event(event),
            Format::Events(stream) => stream.event(event)?,
            Format::Tap | Format::Junit => String::new(),
        };
        if !text.is_empty() {
            self.progress.suspend(|| self.stdout.print(&text));
        }
        Ok(())
    }

    pub fn finish(mut self, record: &RunRecord) -> Result<()> {
        self.progress.clear();
        let report = Report::of(record);
        // A file that cannot be written must not cost the user the other reports.
        let written = [
            self.args.json.as_deref().map(|path| files::write(path, |out| json::write(&report, out))),
            self.args.junit.as_deref().map(|path| files::write(path, |out| junit::write(&report, out))),
            self.args
                .html_report
                .as_deref()
                .map(|path| html::write_run(path, &report, &self.sources.root, &self.rerun)),
        ];
        let annotations = github::annotations(&report, &self.sources);
        let is_pretty = matches!(self.format, Format::Pretty(_));
        match self.format {
            Format::Pretty(pretty) => self.stdout.write(|out| {
                out.write_all(annotations.as_bytes())?;
                pretty.finish(&report, out)
            }),
            Format::Events(mut stream) => self.stdout.print(&stream.finish(&report)?),
            Format::Tap => self.stdout.write(|out| tap::write(&report, out)),
            Format::Junit => self.stdout.write(|out| junit::write(&report, out)),
        }
        if !is_pretty {
            stdout::print_to_stderr(&annotations);
            record.hints.iter().for_each(status::note);
        }
        self.log.finish(is_pretty.then_some(&mut self.stdout))?;
        written.into_iter().flatten().collect::<Result<()>>()?;
        self.stdout.finish()
    }
}

impl ReportArgs {
    pub fn files(&self) -> impl Iterator<Item = &Utf8Path> {
        [&self.json, &self.junit, &self.html_report, &self.raw_log].into_iter().filter_map(Option::as_deref)
    }

    /// Adds an event of `--watch` to the JSON reporter's stream, if stdout is that. A reader that has left is an error.
    pub fn announce(&self, project: &Project, event: &serde_json::Value) -> Result<()> {
        if self.kind(project) != ReporterKind::Json || self.output_dir.is_some() {
            return Ok(());
        }
        writeln!(std::io::stdout(), "{event}").context("cannot write the report to stdout")
    }

    fn kind(&self, project: &Project) -> ReporterKind {
        match self.output_dir {
            Some(_) => ReporterKind::Json,
            None => self.reporter.unwrap_or(project.config.test.reporter),
        }
    }
}

/// What an event has to say on stderr, whatever the reporter.
fn note(event: &Event) -> Option<String> {
    match event {
        Event::TestSlow { id, after } => {
            Some(format!("warning: {} is slow: still running after {}", text::reveal(id), text::duration(*after)))
        }
        Event::TestRetried { id, attempt } => Some(format!("retrying {} (retry {attempt})", text::reveal(id))),
        Event::Note(note) => Some(note.clone()),
        _ => None,
    }
}
