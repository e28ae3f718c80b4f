//! Turns the events of a run into console output and files.

pub mod coverage;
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
mod sources;
pub mod stdout;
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
pub use self::list::print_list;
pub use self::outcome::Report;
use self::pretty::Pretty;
use self::progress::Progress;
use self::rerun::Rerun;
use self::sources::Sources;
use self::stdout::Stdout;
pub use self::text::uncolored;
use crate::host::project::Project;
use crate::model::events::Event;
use crate::model::options::ReportOptions;
use crate::model::results::RunRecord;
use crate::model::settings::ReporterKind;
use crate::model::status;

pub struct Reporters {
    args: ReportOptions,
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
    pub fn clear_stale(args: &ReportOptions) -> Result<()> {
        let ReportOptions { json, junit, html_report, raw_log, output_dir, .. } = args;
        let reports = [(json, Kind::Json), (junit, Kind::Junit), (html_report, Kind::Html), (raw_log, Kind::Log)];
        files::make_room_for_all(reports).and(output_dir.as_deref().map_or(Ok(()), events::clear_directory))
    }

    pub fn new(project: &Project, args: &ReportOptions) -> Result<Reporters> {
        let config = &project.config.test;
        let (sources, rerun) = (Sources::of(project), Rerun(args.rerun.clone()));
        let format = match args.kind(project) {
            ReporterKind::Pretty => Format::Pretty(Pretty::new(rerun.clone())),
            ReporterKind::Json => Format::Events(EventStream::new(args.output_dir.clone(), sources.clone())),
            ReporterKind::Tap => Format::Tap,
            ReporterKind::Junit => Format::Junit,
        };
        Ok(Reporters {
            progress: Progress::new(!matches!(format, Format::Events(_))),
            stdout: Stdout::new(config.color),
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

impl ReportOptions {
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
            None => project.config.test.reporter,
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
