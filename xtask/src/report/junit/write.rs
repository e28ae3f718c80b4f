use std::collections::HashMap;
use std::fmt::{self, Display, Write as _};
use std::io::{Result, Write};
use std::time::Duration;

use super::{CRASH, DIVISION, INTERRUPTED, NOT_RUN, PENDING, SHARD, SOURCES};
use crate::model::results::{OWN_SUITE, RunRecord, Status, TestResult};
use crate::model::test_case::LanguageId;
use crate::report::outcome::{self, Outcome, Report};
use crate::report::{failure, text};

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut properties = properties(report.record);
    let mut suites = by_suite(report);
    if suites.is_empty() && !properties.is_empty() {
        suites.push((OWN_SUITE, Vec::new()));
    }
    writeln!(out, r#"<?xml version="1.0" encoding="UTF-8"?>"#)?;
    writeln!(out, "<testsuites {}>", totals(&report.results().collect::<Vec<_>>()))?;
    for (suite, results) in suites {
        writeln!(out, r#"  <testsuite name="{}" {}>"#, Xml(suite), totals(&results))?;
        // The root element has no place for properties, so the first suite holds them.
        if !properties.is_empty() {
            writeln!(out, "    <properties>")?;
            for (name, value) in properties.drain(..) {
                writeln!(out, r#"      <property name="{name}" value="{}"/>"#, Xml(&value))?;
            }
            writeln!(out, "    </properties>")?;
        }
        results.into_iter().try_for_each(|result| write_case(result, out))?;
        writeln!(out, "  </testsuite>")?;
    }
    writeln!(out, "</testsuites>")
}

fn properties(record: &RunRecord) -> Vec<(&'static str, String)> {
    let shard = record.shard.as_ref().map(|shard| (SHARD, format!("{}:{}/{}", shard.scheme, shard.index, shard.count)));
    let division = record.shard.as_ref().map(|shard| (DIVISION, shard.division.clone()));
    let sources = Some((SOURCES, record.sources.clone())).filter(|(_, digest)| !digest.is_empty());
    let not_run = (record.not_run > 0).then(|| (NOT_RUN, record.not_run.to_string()));
    let interrupted = record.interrupted.then(|| (INTERRUPTED, "true".into()));
    [shard, division, sources, not_run, interrupted].into_iter().flatten().collect()
}

/// In order of first appearance.
fn by_suite<'a>(report: &'a Report) -> Vec<(&'a str, Vec<&'a TestResult>)> {
    let mut suites = Vec::new();
    let mut positions = HashMap::new();
    for result in report.results() {
        let position = *positions.entry(&result.suite).or_insert_with(|| {
            suites.push((result.suite.as_str(), Vec::new()));
            suites.len() - 1
        });
        suites[position].1.push(result);
    }
    suites
}

/// Only GDScript tells errors from failures.
fn is_error(result: &TestResult) -> bool {
    result.language == LanguageId::GDSCRIPT && Outcome::of(result) == Outcome::Error
}

fn totals(results: &[&TestResult]) -> String {
    let count = |holds: fn(&TestResult) -> bool| results.iter().filter(|result| holds(result)).count();
    let (tests, errors) = (results.len(), count(is_error));
    let (failures, skipped) = (count(TestResult::is_red) - errors, count(|result| result.status == Status::Skipped));
    let time = results.iter().map(|result| outcome::duration(result)).sum::<Duration>().as_secs_f64();
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time:.3}""#)
}

fn write_case(result: &TestResult, out: &mut dyn Write) -> Result<()> {
    let decimals = if result.language == LanguageId::GDSCRIPT { 6 } else { 3 };
    let (suite, name, time) = (Xml(&result.suite), Xml(&result.name), outcome::duration(result).as_secs_f64());
    write!(out, r#"    <testcase classname="{suite}" name="{name}" time="{time:.decimals$}""#)?;
    let children: Vec<_> = [verdict(result), output(result)].into_iter().flatten().collect();
    if children.is_empty() {
        return writeln!(out, "/>");
    }
    writeln!(out, ">\n      {}\n    </testcase>", children.join("\n      "))
}

fn verdict(result: &TestResult) -> Option<String> {
    let joined = |show: fn(&_) -> String, separator| match result.failures.is_empty() {
        true => "test failed".to_owned(),
        false => result.failures.iter().map(show).collect::<Vec<_>>().join(separator),
    };
    let same = |text: String| (text.clone(), text);
    let (element, (message, text)) = match Outcome::of(result) {
        Outcome::Pass => return None,
        Outcome::Skip => ("skipped", same(result.reason.clone())),
        Outcome::Pending => ("skipped", same(format!("{PENDING}{}", result.reason))),
        _ if result.language == LanguageId::GDSCRIPT => {
            let element = if is_error(result) { "error" } else { "failure" };
            (element, (joined(|failure| failure.message.clone(), "\n"), joined(failure::with_stack, "\n")))
        }
        _ => ("failure", (joined(failure::located, "; "), joined(failure::with_stack, "; "))),
    };
    let kind = if result.status == Status::Crashed { format!(r#" type="{CRASH}""#) } else { String::new() };
    Some(format!(r#"<{element} message="{}"{kind}>{}</{element}>"#, Xml(&message), Xml(&text)))
}

fn output(result: &TestResult) -> Option<String> {
    (!result.output.is_empty()).then(|| format!("<system-out>{}</system-out>", Xml(&text::uncolored(&result.output))))
}

/// Text that survives both an attribute and an element. What XML cannot hold at all is spelled out.
struct Xml<'a>(&'a str);

impl Display for Xml<'_> {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        self.0.chars().try_for_each(|character| match character {
            '&' => f.write_str("&amp;"),
            '<' => f.write_str("&lt;"),
            '>' => f.write_str("&gt;"),
            '"' => f.write_str("&quot;"),
            '\t' | '\n' | '\r' => write!(f, "&#{};", character as u32),
            '\0'..='\u{1f}' | '\u{7f}' | '\u{fffe}' | '\u{ffff}' => write!(f, "{}", character.escape_default()),
            _ => f.write_char(character),
        })
    }
}
