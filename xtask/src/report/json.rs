//! The results document of `--json`.

use std::borrow::Cow;
use std::io::{self, Write};
use std::time::Duration;

use anyhow::{Context, Result, ensure};
use serde::{Deserialize, Serialize};

use super::outcome::Report;
use super::stored::ResultsFile;
use crate::model::results::{RunRecord, Shard, TestResult};
use crate::model::status::Message;

/// Rises only when a field changes its meaning. Files without one are version 1.
const FORMAT_VERSION: u32 = 1;

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Document<'a> {
    format_version: u32,
    totals: Totals,
    green: bool,
    not_run: usize,
    interrupted: bool,
    duration_ms: u64,
    seed: u64,
    #[serde(skip_serializing_if = "Option::is_none")]
    shard: Option<Shard>,
    #[serde(skip_serializing_if = "String::is_empty")]
    sources: String,
    #[serde(skip_serializing_if = "Vec::is_empty")]
    messages: Vec<Message>,
    results: Option<Vec<Cow<'a, TestResult>>>,
}

#[derive(Default, Serialize, Deserialize)]
#[serde(default)]
struct Totals {
    pass: usize,
    /// Includes `crashed`.
    fail: usize,
    skip: usize,
    crashed: usize,
}

pub fn write(report: &Report, out: &mut dyn Write) -> io::Result<()> {
    let (record, counts) = (report.record, report.counts());
    let totals =
        Totals { pass: counts.pass, fail: counts.red(), skip: counts.all_skipped(), crashed: counts.worker_crashes };
    let document = Document {
        format_version: FORMAT_VERSION,
        totals,
        green: report.is_green(),
        not_run: record.not_run,
        interrupted: record.interrupted,
        duration_ms: record.duration.as_millis() as u64,
        seed: record.seed,
        shard: record.shard.clone(),
        sources: record.sources.clone(),
        messages: report.messages.to_vec(),
        results: Some(report.results().map(Cow::Borrowed).collect()),
    };
    serde_json::to_writer_pretty(&mut *out, &document)?;
    writeln!(out)
}

pub fn read(text: &str) -> Result<ResultsFile> {
    let document: Document = serde_json::from_str(text)?;
    let version = document.format_version;
    ensure!(version <= FORMAT_VERSION, "its format version is {version}; update gdextest to read it");
    let record = RunRecord {
        results: document.results.context("missing field `results`")?.into_iter().map(Cow::into_owned).collect(),
        messages: document.messages,
        duration: Duration::from_millis(document.duration_ms),
        shard: document.shard,
        sources: document.sources,
        seed: document.seed,
        not_run: document.not_run,
        interrupted: document.interrupted,
        ..RunRecord::default()
    };
    Ok(ResultsFile { record, declared_red: document.totals.fail.max(document.totals.crashed) })
}
