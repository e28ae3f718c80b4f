//! The report for people: a line per test as it finishes, then each failure in full, then the verdict.

use std::collections::HashMap;
use std::io::{Result, Write};

use anstyle::{AnsiColor, Style};
use indexmap::IndexMap;

use super::outcome::{self, Counts, Outcome, Report, mark_name};
use super::places::Places;
use super::rerun::Rerun;
use super::text::{self, reveal, reveal_prose, shorten};
use super::{diff, error_echoes, failure};
use crate::model::events::Event;
use crate::model::results::{Failure, Frame, Mark, Status, TestResult};
use crate::model::verdict::compile_errors::{causes, is_about_loading};
use crate::model::wording;

/// A larger run lists only the tests that need attention.
const MOST_TESTS_LISTED: usize = 200;
/// In such a run, the limit for each of risky, leaky, flaky, pending and skipped.
const MOST_OF_A_KIND: usize = 20;
const MOST_FAILURES_OF_A_TEST: usize = 20;
const MOST_VICTIMS: usize = 3;
const MOST_LINES: usize = 60;
const MOST_FRAMES: usize = 30;
const LONGEST_LINE: usize = 500;

const RED: Style = AnsiColor::Red.on_default();
const GREEN: Style = AnsiColor::Green.on_default();
const YELLOW: Style = AnsiColor::Yellow.on_default();
const CYAN: Style = AnsiColor::Cyan.on_default();
const BOLD: Style = Style::new().bold();
const DIM: Style = Style::new().dimmed();

#[derive(Default)]
pub struct Pretty {
    rerun: Rerun,
    places: Places,
    total: usize,
    finished: usize,
    seen_of_kind: HashMap<&'static str, usize>,
}

impl Pretty {
    pub fn new(rerun: Rerun, places: Places) -> Pretty {
        Pretty { rerun, places, ..Pretty::default() }
    }

    /// The whole report of a run that is already over.
    pub fn replay(report: &Report, out: &mut dyn Write) -> Result<()> {
        let mut pretty = Pretty { total: report.record.results.len(), ..Pretty::default() };
        for result in &report.record.results {
            out.write_all(pretty.test_finished(result).as_bytes())?;
        }
        pretty.finish(report, out)
    }

    pub fn event(&mut self, event: &Event) -> String {
        match event {
            Event::RunStarted { tests } | Event::TotalChanged { tests } => self.total = *tests,
            Event::TestFinished(result) => return self.test_finished(result),
            _ => {}
        }
        String::new()
    }

    fn test_finished(&mut self, result: &TestResult) -> String {
        self.finished += 1;
        if self.total <= MOST_TESTS_LISTED {
            return test_line(result);
        }
        let mut is_shown = result.is_red();
        let has_only_notes = result.marks.is_empty() && !result.notes.is_empty();
        for kind in labels(result).chain(if has_only_notes { Some("notes") } else { None }) {
            let seen = self.seen_of_kind.entry(kind).or_default();
            *seen += 1;
            is_shown |= *seen <= MOST_OF_A_KIND;
        }
        let mut text = if is_shown { test_line(result) } else { String::new() };
        if self.finished * 10 / self.total != (self.finished - 1) * 10 / self.total {
            text += &format!("{DIM}  {} of {} tests done{DIM:#}\n", self.finished, self.total);
        }
        text
    }

    pub fn finish(self, report: &Report, out: &mut dyn Write) -> Result<()> {
        let red: Vec<_> = report.record.results.iter().filter(|result| result.is_red()).collect();
        for script in &broken_scripts(&red) {
            self.write_broken_script(script, out)?;
        }
        for result in red {
            self.write_details(result, out)?;
        }
        writeln!(out)?;
        if self.seen_of_kind.values().any(|seen| *seen > MOST_OF_A_KIND) {
            writeln!(
                out,
                "{DIM}Of the skipped tests and those with each mark, only the first {MOST_OF_A_KIND} are listed; --json has them all.{DIM:#}"
            )?;
        }
        for hint in &report.record.hints {
            writeln!(out, "{CYAN}hint:{CYAN:#} {hint}")?;
        }
        if let Some(shortfall) = outcome::shortfall(report.record) {
            writeln!(out, "{RED}Incomplete:{RED:#} {shortfall}")?;
        }
        writeln!(out, "{}", summary(report))
    }

    fn write_broken_script(&self, script: &BrokenScript, out: &mut dyn Write) -> Result<()> {
        let (heading, file) = (RED.bold(), &script.mistakes[0].file);
        writeln!(out, "\n{heading}── DOES NOT COMPILE{heading:#} {BOLD}{}{BOLD:#}", reveal(file))?;
        for mistake in script.mistakes.iter().take(MOST_FAILURES_OF_A_TEST) {
            self.write_failure(script.victims[0], &Failure { stack: Vec::new(), ..(*mistake).clone() }, out)?;
        }
        write_omission(script.mistakes.len(), MOST_FAILURES_OF_A_TEST, "more error", out)?;
        let mut ids: Vec<_> = script.victims.iter().map(|result| result.id_with_engine()).collect();
        ids.sort();
        let ids: Vec<_> = ids.iter().map(String::as_str).collect();
        writeln!(out, "  {DIM}fails:{DIM:#} {}", reveal(&wording::first_few(&ids, MOST_VICTIMS)))
    }

    fn write_details(&self, result: &TestResult, out: &mut dyn Write) -> Result<()> {
        let follows_from_broken_script = !causes(&result.failures).is_empty();
        // `write_broken_script` has shown those.
        let is_told = |failure: &&Failure| follows_from_broken_script && is_about_loading(&failure.message);
        let (told, failures): (Vec<_>, Vec<_>) = result.failures.iter().partition(is_told);
        // A result such as `(load)` is no test, and its other failures only follow from the missing script.
        let is_no_test = result.name.starts_with('(') && result.status != Status::Crashed;
        if follows_from_broken_script && (failures.is_empty() || is_no_test) {
            return Ok(());
        }
        let (heading, id) = (RED.bold(), result.id_with_engine());
        let status = if result.status == Status::Crashed { "CRASHED" } else { "FAILED" };
        writeln!(out, "\n{heading}── {status}{heading:#} {BOLD}{}{BOLD:#}", reveal(&id))?;
        if let Some(cause) = causes(&result.failures).first() {
            writeln!(out, "  {DIM}after {} did not compile:{DIM:#}", reveal(&self.places.file(&cause.file)))?;
        }
        for failure in failures.iter().take(MOST_FAILURES_OF_A_TEST) {
            self.write_failure(result, failure, out)?;
        }
        write_omission(failures.len(), MOST_FAILURES_OF_A_TEST, "more failure", out)?;
        let output = error_echoes::without(&text::uncolored(&result.output), !told.is_empty(), &failures);
        let lines: Vec<_> = output.trim_end().lines().collect();
        if !lines.is_empty() {
            writeln!(out, "  {DIM}output:{DIM:#}")?;
            write_omission(lines.len(), MOST_LINES, "earlier line", out)?;
            write_quoted(&lines[lines.len().saturating_sub(MOST_LINES)..], out)?;
        }
        for attachment in &result.attachments {
            let path = &self.places.shortened(&attachment.path);
            writeln!(out, "  {DIM}{}:{DIM:#} {}", reveal(&attachment.name), reveal(path))?;
        }
        if let Some(command) = self.rerun.command(result) {
            writeln!(out, "  {DIM}rerun:{DIM:#} {}", reveal(&command))?;
        }
        Ok(())
    }

    fn write_failure(&self, result: &TestResult, failure: &Failure, out: &mut dyn Write) -> Result<()> {
        let (file, line) =
            if failure.file.is_empty() { (&result.file, result.line) } else { (&failure.file, failure.line) };
        if !file.is_empty() {
            writeln!(out, "  {CYAN}{}{CYAN:#}", reveal(&self.places.line(file, line)))?;
        }
        let message = self.places.in_message(&failure::message_with_values(failure));
        let lines: Vec<_> = message.lines().collect();
        write_quoted(&lines[..lines.len().min(MOST_LINES)], out)?;
        write_omission(lines.len(), MOST_LINES, "more line", out)?;
        write_diff(&diff::of(failure), out)?;
        for frame in failure.stack.iter().take(MOST_FRAMES) {
            let frame = Frame { file: self.places.file(&frame.file), ..frame.clone() };
            writeln!(out, "    {}", reveal(&shorten(&failure::frame(&frame), LONGEST_LINE)))?;
        }
        write_omission(failure.stack.len(), MOST_FRAMES, "more frame", out)
    }
}

/// A script that the engine refused, and the results that are red because of it.
struct BrokenScript<'a> {
    mistakes: Vec<&'a Failure>,
    victims: Vec<&'a TestResult>,
}

fn broken_scripts<'a>(red: &[&'a TestResult]) -> Vec<BrokenScript<'a>> {
    let mut scripts: IndexMap<&str, BrokenScript> = IndexMap::new();
    for &result in red {
        for cause in causes(&result.failures) {
            let script =
                scripts.entry(&cause.file).or_insert(BrokenScript { mistakes: Vec::new(), victims: Vec::new() });
            if !script.mistakes.iter().any(|known| (known.line, &known.message) == (cause.line, &cause.message)) {
                script.mistakes.push(cause);
            }
            if script.victims.last().is_none_or(|last| !std::ptr::eq(*last, result)) {
                script.victims.push(result);
            }
        }
    }
    scripts.into_values().collect()
}

/// The words that follow a test's name.
fn labels(result: &TestResult) -> impl Iterator<Item = &'static str> {
    let skipped = if Outcome::of(result) == Outcome::Skip { Some("skipped") } else { None };
    result.marks.iter().map(|mark| mark_name(*mark)).chain(skipped)
}

fn test_line(result: &TestResult) -> String {
    let (style, symbol) = match Outcome::of(result) {
        Outcome::Pass => (GREEN, '✓'),
        Outcome::Fail => (RED, '✗'),
        Outcome::Error => (RED, '!'),
        Outcome::Pending => (YELLOW, '?'),
        Outcome::Skip => (YELLOW, 's'),
    };
    let mut line = format!("{style}{symbol}{style:#} {}", reveal(&result.id_with_engine()));
    if result.status != Status::Skipped {
        line += &format!(" {DIM}({}){DIM:#}", text::duration(result.duration()));
    }
    for label in labels(result) {
        line += &format!(" {YELLOW}{label}{YELLOW:#}");
    }
    if !result.reason.is_empty() {
        line += &format!(": {}", reveal(&shorten(&result.reason, LONGEST_LINE)));
    }
    if result.retries > 0 {
        line += &format!(" after {} attempts", result.retries + 1);
    }
    for note in result.notes.iter().flat_map(|note| note.lines()).take(MOST_LINES) {
        line += &format!("\n  {DIM}→{DIM:#} {}", reveal_prose(&shorten(note, LONGEST_LINE)));
    }
    line + "\n"
}

/// The bar also keeps a CI runner from reading the user's text as a command.
fn write_quoted(lines: &[&str], out: &mut dyn Write) -> Result<()> {
    lines.iter().try_for_each(|line| writeln!(out, "  {DIM}│{DIM:#} {}", reveal_prose(&shorten(line, LONGEST_LINE))))
}

fn write_omission(total: usize, shown: usize, noun: &str, out: &mut dyn Write) -> Result<()> {
    if total > shown { writeln!(out, "  {DIM}… {}{DIM:#}", text::count(total - shown, noun)) } else { Ok(()) }
}

fn write_diff(lines: &[diff::Line], out: &mut dyn Write) -> Result<()> {
    if !lines.is_empty() {
        writeln!(out, "  {DIM}diff:{DIM:#} {RED}- expected{RED:#} {GREEN}+ actual{GREEN:#}")?;
    }
    for line in lines {
        let style = match line.sign {
            '-' => RED,
            '+' => GREEN,
            _ => DIM,
        };
        write!(out, "  {DIM}│{DIM:#} {style}{} {style:#}", line.sign)?;
        for (differs, piece) in &line.pieces {
            let style = if *differs { style.invert() } else { style };
            write!(out, "{style}{piece}{style:#}")?;
        }
        writeln!(out)?;
    }
    Ok(())
}

fn summary(report: &Report) -> String {
    let record = report.record;
    let counts = Counts::of(&record.results);
    let marked = |mark: Mark| {
        (record.results.iter().filter(|result| result.marks.contains(&mark)).count(), mark_name(mark), YELLOW)
    };
    let parts = [
        (counts.pass, "passed", GREEN),
        (counts.red() - counts.worker_crashes, "failed", RED),
        (counts.worker_crashes, "crashed", RED),
        (counts.pending, "pending", YELLOW),
        (counts.skipped, "skipped", YELLOW),
        (record.not_run, "not run", RED),
        marked(Mark::Risky),
        marked(Mark::Leaky),
        marked(Mark::Flaky),
    ];
    let (style, verdict) = if report.is_green() { (GREEN.bold(), "PASSED") } else { (RED.bold(), "FAILED") };
    let mut line = format!("{style}{verdict}{style:#} {}", text::count(counts.total() + record.not_run, "test"));
    for (number, name, style) in parts.into_iter().filter(|(number, ..)| *number > 0) {
        line += &format!(", {style}{number} {name}{style:#}");
    }
    format!("{line} {DIM}({}){DIM:#}", text::duration(record.duration))
}
