//! The HTML report: one page that carries its data, style and script.

mod attachments;
mod history;

use anyhow::Result;
use camino::Utf8Path;
use minijinja::{Environment, Value, context};
use serde::Serialize;
use serde_json::{Value as Json, json};

use self::attachments::Attacher;
use self::history::History;
use super::outcome::{self, Outcome, Report};
use super::rerun::Rerun;
use super::setup::Setup;
use super::{failure, files, text};
use crate::model::coverage::FileCoverage;
use crate::model::embedded;
use crate::model::results::{Mark, Status, TestResult};
use crate::model::status::{self, Message};

#[derive(Default, Serialize)]
struct Data<'a> {
    tests: Vec<Test<'a>>,
    messages: &'a [Message],
    history: History,
    coverage: Vec<Json>,
}

#[derive(Serialize)]
struct Test<'a> {
    status: &'static str,
    suite: &'a str,
    name: String,
    place: String,
    us: u64,
    start: u64,
    worker: usize,
    #[serde(skip_serializing_if = "<[_]>::is_empty")]
    marks: &'a [Mark],
    #[serde(skip_serializing_if = "Vec::is_empty")]
    notes: Vec<&'a String>,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    failures: Vec<Json>,
    #[serde(skip_serializing_if = "String::is_empty")]
    output: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    attachments: Vec<Json>,
    #[serde(skip_serializing_if = "Option::is_none")]
    rerun: Option<String>,
}

/// Also adds the run to the history of the project.
pub(super) fn write_run(path: &Utf8Path, report: &Report, setup: &Setup) -> Result<()> {
    let (root, rerun) = (&setup.folders.root, &Rerun(setup.options.rerun.clone()));
    let history = history::record(report, root).unwrap_or_else(|error| {
        status::warning(format_args!("the HTML report has no history: {error:#}"));
        History::default()
    });
    let coverage = report.record.coverage.iter().map(|file| covered(file, root)).collect();
    let data = Data { tests: tests(report, rerun, path), messages: report.messages, history, coverage };
    write(path, report, root.file_name().unwrap_or("Tests"), &data)?;
    status::note(format_args!("wrote {path}"));
    Ok(())
}

pub fn write_merged(path: &Utf8Path, report: &Report) -> Result<()> {
    let data = Data { tests: tests(report, &Rerun::default(), path), messages: report.messages, ..Data::default() };
    write(path, report, "Merged results", &data)
}

fn write(path: &Utf8Path, report: &Report, title: &str, data: &Data) -> Result<()> {
    let asset = |name| Value::from_safe_string(embedded::text(name).into());
    let values = context! {
        title,
        green => report.is_green(),
        shortfall => outcome::shortfall(report.record),
        total => text::count(report.counts().total(), "test"),
        passed => report.counts().pass,
        failed => report.counts().red(),
        skipped => report.counts().all_skipped(),
        duration => text::duration(report.record.duration),
        style => asset("templates/report/report.css"),
        script => asset("templates/report/report.js"),
        // With no `<` in it, no text of the user's can end the element that holds the data.
        data => Value::from_safe_string(serde_json::to_string(data)?.replace('<', "\\u003c")),
    };
    let page =
        Environment::new().render_named_str("report.html", embedded::text("templates/report/report.html"), values)?;
    files::write(path, |out| out.write_all(page.as_bytes()))
}

fn tests<'a>(report: &'a Report, rerun: &Rerun, page: &Utf8Path) -> Vec<Test<'a>> {
    let mut attacher = Attacher::new(page);
    let test = |result: &'a TestResult| Test {
        status: if result.status == Status::Crashed { "crashed" } else { Outcome::of(result).name() },
        suite: &result.suite,
        name: result.name_with_engine(),
        place: text::location(&result.file, result.line),
        us: result.duration().as_micros() as u64,
        start: result.started_us,
        worker: result.worker,
        marks: &result.marks,
        notes: std::iter::once(&result.reason).chain(&result.notes).filter(|note| !note.is_empty()).collect(),
        failures: result.failures.iter().map(failure::shown).collect(),
        output: text::uncolored(&result.output),
        attachments: result.attachments.iter().map(|attachment| attacher.describe(attachment)).collect(),
        rerun: if result.is_red() { rerun.command(result) } else { None },
    };
    report.results().map(test).collect()
}

fn covered(file: &FileCoverage, root: &Utf8Path) -> Json {
    // A generated file may be gone by now; its counts are still worth showing.
    let source = std::fs::read(root.join(&file.path)).unwrap_or_default();
    json!({
        "path": file.path,
        "hits": file.lines,
        "branches": file.branches,
        "functions": file.functions,
        "source": String::from_utf8_lossy(&source),
    })
}
