//! Turns the events of a run into console output and files.

pub mod coverage;
mod diff;
mod engine_log;
mod error_echoes;
mod events;
mod failure;
pub mod files;
mod github;
pub mod html;
pub mod json;
pub mod junit;
mod kinds;
pub mod merge;
pub mod messages;
mod outcome;
mod places;
pub mod pretty;
mod progress;
mod rerun;
mod setup;
pub mod stdout;
mod stored;
mod tap;
#[cfg(test)]
mod tests;
mod text;

use std::io::Write;

use anyhow::{Context, Result};
use camino::Utf8Path;

use self::engine_log::EngineLog;
use self::events::EventStream;
use self::kinds::Kind;
use self::messages::journal;
pub use self::outcome::Report;
use self::places::Places;
use self::pretty::Pretty;
use self::progress::Progress;
use self::rerun::Rerun;
pub use self::setup::{ProjectFolders, Setup};
use self::stdout::Stdout;
use self::text::reveal;
use crate::model::events::Event;
use crate::model::options::ReportOptions;
use crate::model::results::{RunRecord, TestResult};
use crate::model::settings::ReporterKind;
use crate::model::status::{self, Level, Message};
use crate::model::test_case::TestCase;

pub struct Reporters {
    setup: Setup,
    pretty: Pretty,
    stdout: Stdout,
    progress: Progress,
    log: EngineLog,
    /// In a run with several engines, the current one.
    engine: String,
    /// How many results the engines before it gave.
    earlier_results: usize,
}

impl Reporters {
    /// Removes stale report files, so call it before anything that can fail.
    pub fn clear_stale(options: &ReportOptions) -> Result<()> {
        let ReportOptions { json, junit, html_report, raw_log, output_dir, .. } = options;
        let reports = [(json, Kind::Json), (junit, Kind::Junit), (html_report, Kind::Html), (raw_log, Kind::Log)];
        files::make_room_for_all(reports).and(output_dir.as_deref().map_or(Ok(()), events::clear_directory))
    }

    /// `spool_dir` is given for `--verbose`, whose output waits there until the run has ended.
    pub fn new(setup: Setup, spool_dir: Option<&Utf8Path>) -> Result<Reporters> {
        Ok(Reporters {
            pretty: Pretty::new(Rerun(setup.options.rerun.clone()), Places::new(&setup.folders)),
            stdout: Stdout::new(setup.config.color),
            progress: Progress::new(setup.reporter() != ReporterKind::Json),
            log: EngineLog::new(&setup, spool_dir)?,
            engine: String::new(),
            earlier_results: 0,
            setup,
        })
    }

    pub fn hide_progress(&mut self) {
        self.progress = Progress::new(false);
    }

    pub fn wants_output(&self) -> bool {
        self.log.is_open() || self.setup.reporter() == ReporterKind::Json
    }

    /// The events that follow are those of `engine`, which count from zero again.
    pub fn begin_engine(&mut self, engine: &str, earlier_results: usize) {
        (self.engine, self.earlier_results) = (engine.into(), earlier_results);
    }

    pub fn event(&mut self, event: &Event) -> Result<()> {
        let (engine, earlier_results) = (&self.engine, self.earlier_results);
        match event {
            Event::TestFinished(result) if !engine.is_empty() => {
                self.show(&Event::TestFinished(TestResult { engine: engine.clone(), ..result.clone() }))
            }
            Event::RunStarted { tests } | Event::TotalChanged { tests } if earlier_results > 0 => {
                self.show(&Event::TotalChanged { tests: earlier_results + tests })
            }
            _ => self.show(event),
        }
    }

    fn show(&mut self, event: &Event) -> Result<()> {
        self.progress.event(event);
        match event {
            Event::Output { text, .. } => self.log.append(text)?,
            Event::TestSlow { id, after } => {
                status::warning(format!("{} is slow: still running after {}", reveal(id), text::duration(*after)))
            }
            Event::TestRetried { id, attempt } => status::note(format!("retrying {} (retry {attempt})", reveal(id))),
            Event::Note(text) => status::note(text),
            Event::Warning(text) => status::warning(text),
            _ => {}
        }
        let text = match &mut journal().stream {
            Some(stream) => stream.event(event)?,
            None if self.setup.reporter() == ReporterKind::Pretty => self.pretty.event(event),
            None => String::new(),
        };
        if !text.is_empty() {
            progress::suspend(|| self.stdout.print(&text));
        }
        Ok(())
    }

    pub fn finish(mut self, record: &RunRecord) -> Result<()> {
        self.hide_progress();
        let is_pretty = self.setup.reporter() == ReporterKind::Pretty;
        for hint in &record.hints {
            // The console report has a place of its own for hints.
            if is_pretty {
                journal().add(Message { level: Level::Note, text: hint.clone() })?;
            } else {
                status::note(hint);
            }
        }
        let messages = journal().messages.clone();
        let report = Report { messages: &messages, ..Report::of(record) };
        let Setup { options, folders, .. } = &self.setup;
        // A file that cannot be written must not cost the user the other reports.
        let written = [
            options.json.as_deref().map(|path| files::write(path, |out| json::write(&report, out))),
            options.junit.as_deref().map(|path| files::write(path, |out| junit::write(&report, out))),
            options.html_report.as_deref().map(|path| html::write_run(path, &report, &self.setup)),
        ];
        github::add_to_summary(&report);
        let annotations = github::annotations(&report, folders);
        match self.setup.reporter() {
            ReporterKind::Pretty => {
                self.stdout.print(&annotations);
                self.stdout.write(|out| self.pretty.finish(&report, out));
            }
            ReporterKind::Json => {
                let mut stream = journal().stream.take().context("the event stream was not opened")?;
                self.stdout.print(&stream.finish(&report)?);
            }
            ReporterKind::Tap => self.stdout.write(|out| tap::write(&report, out)),
            ReporterKind::Junit => self.stdout.write(|out| junit::write(&report, out)),
        }
        if is_pretty {
            self.log.finish(Some(&mut self.stdout))?;
        } else {
            stdout::print_to_stderr(&annotations);
            self.log.finish(None)?;
        }
        written.into_iter().flatten().collect::<Result<()>>()?;
        self.stdout.finish()
    }
}

/// Adds an event of `--watch` to the JSON reporter's stream, if stdout is that. A reader that has left is an error.
pub fn announce(setup: &Setup, event: &serde_json::Value) -> Result<()> {
    if setup.reporter() != ReporterKind::Json || setup.options.output_dir.is_some() {
        return Ok(());
    }
    writeln!(std::io::stdout(), "{event}").context("cannot write the report to stdout")
}

/// Prints a selection: as `list` does, or as `--list` does when `as_flag`.
pub fn print_list(setup: Setup, tests: &[&TestCase], as_flag: bool) -> Result<()> {
    let line = |name: String| format!("{}\n", reveal(&name));
    let text: String = if setup.reporter() == ReporterKind::Json {
        setup.options.output_dir.as_deref().map_or(Ok(()), events::clear_directory)?;
        let mut stream = EventStream::new(&setup);
        tests.iter().map(|test| stream.listed(test)).collect::<Result<_>>()?
    } else if as_flag {
        tests.iter().map(|test| line(stored::label(test.language, &test.suite, &test.name))).collect()
    } else {
        let heading = format!("# gdextest list: {} tests selected\n", tests.len());
        std::iter::once(heading).chain(tests.iter().map(|test| line(test.id()))).collect()
    };
    stdout::print(text)
}
