use std::time::Duration;

use anyhow::{Context, Result, ensure};
use camino::Utf8Path;
use roxmltree::{Document, Node};

use super::{ATTACHMENT, CRASH, DIVISION, ENGINE, INTERRUPTED, NOT_RUN, PENDING, SHARD, SOURCES};
use crate::model::results::{Attachment, Failure, FailureKind, Mark, RunRecord, Shard, Status, TestResult};
use crate::report::stored::{self, ResultsFile};

pub fn read(text: &str) -> Result<ResultsFile> {
    let document = Document::parse(text)?;
    let root = document.root_element().tag_name().name();
    ensure!(["testsuites", "testsuite"].contains(&root), "it is not JUnit: its root element is <{root}>");
    let elements = |name: &'static str| document.descendants().filter(move |node| node.has_tag_name(name));
    let property = |name| elements("property").find(|node| node.attribute("name") == Some(name))?.attribute("value");
    let results: Vec<_> = elements("testcase").map(read_case).collect();
    let record = RunRecord {
        duration: results.iter().map(TestResult::duration).sum(),
        shard: property(SHARD)
            .map(|value| {
                read_shard(value, property(DIVISION), property(ENGINE)).context(format!("bad {SHARD} {value:?}"))
            })
            .transpose()?,
        sources: property(SOURCES).unwrap_or_default().into(),
        not_run: property(NOT_RUN).map_or(Ok(0), str::parse).context(format!("bad {NOT_RUN}"))?,
        interrupted: property(INTERRUPTED).is_some(),
        results,
        ..RunRecord::default()
    };
    let suites = elements("testsuites").chain(elements("testsuite"));
    let counts = suites.flat_map(|suite| [suite.attribute("failures"), suite.attribute("errors")]).flatten();
    let declared_red = counts.filter_map(|count| count.parse().ok()).max().unwrap_or(0);
    Ok(ResultsFile { record, declared_red })
}

fn read_shard(value: &str, division: Option<&str>, engine: Option<&str>) -> Option<Shard> {
    let (scheme, part) = value.split_once(':')?;
    let (index, count) = part.split_once('/')?;
    let (division, engine) = (division.unwrap_or_default().into(), engine.unwrap_or_default().into());
    Some(Shard { scheme: scheme.into(), index: index.parse().ok()?, count: count.parse().ok()?, division, engine })
}

fn read_case(case: Node) -> TestResult {
    let suite = case.attribute("classname").or_else(|| case.parent()?.attribute("name")).unwrap_or_default();
    let seconds = case.attribute("time").and_then(|time| time.parse::<f64>().ok()).unwrap_or(0.0);
    let duration = Duration::from_micros((seconds * 1e6).round() as u64);
    let mut result = TestResult {
        suite: suite.into(),
        name: case.attribute("name").unwrap_or_default().into(),
        language: stored::language_of(suite),
        status: Status::Pass,
        duration_ms: duration.as_millis() as u64,
        duration_us: duration.as_micros() as u64,
        ..TestResult::default()
    };
    for child in case.children() {
        match child.tag_name().name() {
            name @ ("failure" | "error") => {
                let is_crash = child.attribute("type") == Some(CRASH);
                let kind = match name {
                    _ if is_crash => FailureKind::Crash,
                    "error" => FailureKind::Error,
                    _ => FailureKind::Assertion,
                };
                result.status = if is_crash { Status::Crashed } else { Status::Fail };
                result.failures.push(Failure::new(kind, message(child)));
            }
            "skipped" if !result.is_red() => {
                let message = message(child);
                let pending = message.strip_prefix(PENDING);
                result.status = Status::Skipped;
                result.marks.extend(pending.map(|_| Mark::Pending));
                result.reason = pending.unwrap_or(&message).into();
            }
            "system-out" | "system-err" => read_output(child.text().unwrap_or_default(), &mut result),
            _ => {}
        }
    }
    result
}

/// JUnit holds only the path of an attachment.
fn read_output(text: &str, result: &mut TestResult) {
    for line in text.split_inclusive('\n') {
        match line.trim().strip_prefix(ATTACHMENT).and_then(|rest| rest.strip_suffix("]]")).map(Utf8Path::new) {
            Some(path) => result.attachments.push(Attachment {
                name: path.file_name().unwrap_or_default().into(),
                media_type: "application/octet-stream".into(),
                path: path.into(),
            }),
            None => result.output += line,
        }
    }
}

/// The attribute and the text of an element, without saying anything twice.
fn message(element: Node) -> String {
    let (summary, text) = (element.attribute("message").unwrap_or_default(), element.text().unwrap_or_default());
    if text.trim().is_empty() {
        summary.into()
    } else if summary.split_whitespace().all(|word| text.contains(word.trim_end_matches(';'))) {
        text.into()
    } else {
        format!("{summary}\n{text}")
    }
}
