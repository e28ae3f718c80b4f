use std::fmt::{self, Display, Write as _};
use std::io::{Result, Write};
use std::time::Duration;

use indexmap::IndexMap;

use super::{ATTACHMENT, CRASH, DIVISION, ENGINE, INTERRUPTED, NOT_RUN, PENDING, SHARD, SOURCES};
use crate::model::results::{OWN_SUITE, RunRecord, Status, TestResult};
use crate::report::outcome::{Outcome, Report};
use crate::report::{failure, text};

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let mut properties = properties(report.record);
    let mut suites: IndexMap<&str, Vec<&TestResult>> = IndexMap::new();
    for result in report.results() {
        suites.entry(&result.suite).or_default().push(result);
    }
    if suites.is_empty() && !properties.is_empty() {
        suites.insert(OWN_SUITE, Vec::new());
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
    let mut properties = Vec::new();
    if let Some(shard) = &record.shard {
        properties.push((SHARD, format!("{}:{}/{}", shard.scheme, shard.index, shard.count)));
        properties.push((DIVISION, shard.division.clone()));
        if !shard.engine.is_empty() {
            properties.push((ENGINE, shard.engine.clone()));
        }
    }
    if !record.sources.is_empty() {
        properties.push((SOURCES, record.sources.clone()));
    }
    if record.not_run > 0 {
        properties.push((NOT_RUN, record.not_run.to_string()));
    }
    if record.interrupted {
        properties.push((INTERRUPTED, "true".into()));
    }
    properties
}

/// Only a script's results tell errors from failures, as gdtest's did.
fn is_error(result: &TestResult) -> bool {
    result.is_script() && Outcome::of(result) == Outcome::Error
}

fn totals(results: &[&TestResult]) -> String {
    let count = |holds: fn(&TestResult) -> bool| results.iter().filter(|result| holds(result)).count();
    let (tests, errors) = (results.len(), count(is_error));
    let (failures, skipped) = (count(TestResult::is_red) - errors, count(|result| result.status == Status::Skipped));
    let time = results.iter().map(|result| result.duration()).sum::<Duration>().as_secs_f64();
    format!(r#"tests="{tests}" failures="{failures}" errors="{errors}" skipped="{skipped}" time="{time:.3}""#)
}

fn write_case(result: &TestResult, out: &mut dyn Write) -> Result<()> {
    let decimals = if result.is_script() { 6 } else { 3 };
    let name = result.name_with_engine();
    let (suite, name, time) = (Xml(&result.suite), Xml(&name), result.duration().as_secs_f64());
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
        _ if result.is_script() => {
            let element = if is_error(result) { "error" } else { "failure" };
            (element, (joined(|failure| failure.message.clone(), "\n"), joined(failure::with_stack, "\n")))
        }
        _ => ("failure", (joined(failure::located, "; "), joined(failure::with_stack, "; "))),
    };
    let kind = if result.status == Status::Crashed { format!(r#" type="{CRASH}""#) } else { String::new() };
    Some(format!(r#"<{element} message="{}"{kind}>{}</{element}>"#, Xml(&message), Xml(&text)))
}

fn output(result: &TestResult) -> Option<String> {
    let mut text = text::uncolored(&result.output);
    for attachment in &result.attachments {
        let line_break = if text.is_empty() || text.ends_with('\n') { "" } else { "\n" };
        text += &format!("{line_break}{ATTACHMENT}{}]]\n", attachment.path);
    }
    if text.is_empty() { None } else { Some(format!("<system-out>{}</system-out>", Xml(&text))) }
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
