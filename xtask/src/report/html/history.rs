//! The runs that wrote an HTML report, for its trend and its flaky tests.

use std::collections::BTreeMap;
use std::process::Command;
use std::time::SystemTime;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use crate::model::paths::HISTORY_FOLDER;
use crate::model::results::TestResult;
use crate::model::status;
use crate::report::outcome::{Outcome, Report};
use crate::report::{failure, files};

const RUNS_KEPT: usize = 50;
const RUNS_SEARCHED_FOR_FLIPS: usize = 20;
const RUNS_IN_TREND: usize = 10;

#[derive(Serialize, Deserialize)]
struct StoredRun {
    timestamp: u64,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    git_sha: Option<String>,
    results: Vec<StoredResult>,
}

#[derive(Serialize, Deserialize)]
struct StoredResult {
    /// The suite.
    file: String,
    name: String,
    status: String,
    #[serde(default)]
    duration_us: u64,
    #[serde(default, skip_serializing_if = "Vec::is_empty")]
    failures: Vec<String>,
}

#[derive(Default, Serialize)]
pub struct History {
    /// Oldest first.
    trend: Vec<TrendPoint>,
    /// Most flips first.
    flaky: Vec<FlakyTest>,
}

#[derive(Serialize)]
struct TrendPoint {
    timestamp: u64,
    git_sha: Option<String>,
    passed: usize,
    failed: usize,
}

#[derive(Serialize)]
struct FlakyTest {
    suite: String,
    name: String,
    flips: usize,
    /// Whether it passed, in each run that ran it; oldest first.
    passes: Vec<bool>,
}

/// Adds the run, drops the oldest, and sums up what is left.
pub fn record(report: &Report, root: &Utf8Path) -> Result<History> {
    let directory = root.join(HISTORY_FOLDER);
    let mut runs = stored_runs(&directory).with_context(|| format!("cannot open {directory}"))?;
    let now = SystemTime::UNIX_EPOCH.elapsed().unwrap_or_default().as_secs();
    // Several runs fit into one second.
    let number = runs.last_key_value().map_or(now, |(last, _)| now.max(last.saturating_add(1)));
    let run = StoredRun { timestamp: now, git_sha: git_sha(root), results: report.results().map(stored).collect() };
    let path = directory.join(format!("run-{number}.json"));
    files::write(&path, |out| Ok(serde_json::to_writer(out, &run)?))?;
    drop(run);
    runs.insert(number, path);
    let paths: Vec<_> = runs.into_values().collect();
    paths.iter().rev().skip(RUNS_KEPT).try_for_each(std::fs::remove_file)?;
    Ok(sum_up(&paths[paths.len().saturating_sub(RUNS_SEARCHED_FOR_FLIPS)..]))
}

fn stored_runs(directory: &Utf8Path) -> Result<BTreeMap<u64, Utf8PathBuf>> {
    std::fs::create_dir_all(directory)?;
    let number = |name: &str| name.strip_prefix("run-")?.strip_suffix(".json")?.parse().ok();
    let entries = directory.read_dir_utf8()?.flatten().filter(|entry| !entry.path().is_symlink());
    Ok(entries.filter_map(|entry| Some((number(entry.file_name())?, entry.into_path()))).collect())
}

fn git_sha(root: &Utf8Path) -> Option<String> {
    let output = Command::new("git").args(["rev-parse", "--short", "HEAD"]).current_dir(root).output().ok()?;
    if output.status.success() { Some(String::from_utf8_lossy(&output.stdout).trim().into()) } else { None }
}

fn stored(result: &TestResult) -> StoredResult {
    StoredResult {
        file: result.suite.clone(),
        name: result.name_with_engine(),
        status: Outcome::of(result).name().into(),
        duration_us: result.duration().as_micros() as u64,
        failures: result.failures.iter().map(failure::located).collect(),
    }
}

fn sum_up(paths: &[Utf8PathBuf]) -> History {
    let mut trend = Vec::new();
    let mut tests: BTreeMap<(String, String), Vec<bool>> = BTreeMap::new();
    for run in paths.iter().filter_map(|path| read(path)) {
        let mut point = TrendPoint { timestamp: run.timestamp, git_sha: run.git_sha, passed: 0, failed: 0 };
        for result in run.results {
            let passed = match result.status.as_str() {
                "pass" | "passed" => true,
                "skip" | "skipped" | "pending" => continue,
                _ => false,
            };
            point.passed += usize::from(passed);
            point.failed += usize::from(!passed);
            tests.entry((result.file, result.name)).or_default().push(passed);
        }
        trend.push(point);
    }
    trend.drain(..trend.len().saturating_sub(RUNS_IN_TREND));
    let mut flaky = Vec::new();
    for ((suite, name), passes) in tests {
        let flips = passes.windows(2).filter(|pair| pair[0] != pair[1]).count();
        flaky.push(FlakyTest { suite, name, flips, passes });
    }
    flaky.retain(|test| test.flips > 0);
    flaky.sort_by_key(|test| std::cmp::Reverse(test.flips));
    History { trend, flaky }
}

fn read(path: &Utf8Path) -> Option<StoredRun> {
    let read = || anyhow::Ok(serde_json::from_slice(&std::fs::read(path)?)?);
    read().inspect_err(|error| status::warning(format_args!("leaving {path} out of the history: {error}"))).ok()
}
