//! Adds up what the languages counted, writes it, and holds it against `--min-coverage`.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::host::coverage::Coverage;
use crate::host::disk::write_atomically;
use crate::model::paths::LCOV_FILE;
use crate::model::results::{FileCoverage, TestResult};
use crate::model::status;
use crate::report::coverage::{self, Tally, shown_percent};

/// A file may appear in `counted` more than once.
pub fn conclude(coverage: &Coverage, counted: Vec<FileCoverage>) -> Result<Vec<FileCoverage>> {
    let root = &coverage.project.root;
    let mut merged: BTreeMap<Utf8PathBuf, BTreeMap<u32, u64>> = BTreeMap::new();
    for file in counted.into_iter().filter(|file| !file.lines.is_empty() && !coverage.excludes(&root.join(&file.path)))
    {
        let lines = merged.entry(file.path).or_default();
        file.lines.into_iter().for_each(|(line, count)| *lines.entry(line).or_default() += count);
    }
    let files: Vec<_> = merged.into_iter().map(|(path, lines)| FileCoverage { path, lines }).collect();
    if files.is_empty() {
        status::warning("--coverage found no line to measure");
    }
    let path = root.join(LCOV_FILE);
    if !path.with_file_name("").exists() {
        // genhtml's pictures go here too, and Godot would import them.
        write_atomically(&path.with_file_name(".gdignore"), "")?;
    }
    write_atomically(&path, coverage::lcov(&files))?;
    Ok(files)
}

pub fn summarise(files: &[FileCoverage]) {
    if !files.is_empty() {
        status::note(format_args!("line coverage, also in {LCOV_FILE}\n{}", coverage::table(files)));
    }
}

/// The failed result `gdextest.min_coverage`, unless the minimum is met.
pub fn missed_minimum(minimum: f64, files: &[FileCoverage]) -> Option<TestResult> {
    let total = Tally::of(files);
    let message = if total.found == 0 {
        "no line was measured, so --min-coverage is not met".into()
    } else if total.percent() < minimum {
        format!("coverage is {}, below the minimum of {minimum}%", shown_percent(total.hit, total.found))
    } else {
        return None;
    };
    Some(TestResult::own_failure("min_coverage", message))
}
