//! Adds up what the languages counted, writes it, and holds it against the minimums.

use std::collections::BTreeMap;

use anyhow::Result;
use camino::Utf8PathBuf;

use crate::host::coverage::Coverage;
use crate::host::disk::write_atomically;
use crate::model::coverage::{FileCoverage, Measure};
use crate::model::paths::LCOV_FILE;
use crate::model::results::TestResult;
use crate::model::status;
use crate::report::coverage::{self, Tally, shown_percent};

/// A file may appear in `counted` more than once.
pub fn conclude(coverage: &Coverage, counted: Vec<FileCoverage>) -> Result<Vec<FileCoverage>> {
    let root = &coverage.project.root;
    let mut merged: BTreeMap<Utf8PathBuf, FileCoverage> = BTreeMap::new();
    for file in counted.into_iter().filter(|file| !file.lines.is_empty() && !coverage.excludes(&root.join(&file.path)))
    {
        merged.entry(file.path.clone()).or_insert_with(|| FileCoverage::new(&file.path)).add(file);
    }
    let files: Vec<_> = merged.into_values().collect();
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
        status::note(format_args!("coverage, also in {LCOV_FILE}\n{}", coverage::table(files)));
    }
}

/// A failed result, such as `gdextest.min_coverage`, for each minimum that is not met.
pub fn missed_minimums(coverage: &Coverage, files: &[FileCoverage]) -> Vec<TestResult> {
    let missed = |&(measure, minimum): &(Measure, f64)| {
        let (total, noun) = (Tally::of(files, measure), measure.noun());
        let message = if total.found == 0 {
            format!("no {noun} was measured, so {} is not met", measure.flag())
        } else if total.percent() < minimum {
            format!("{noun} coverage is {}, below the minimum of {minimum}%", shown_percent(total.hit, total.found))
        } else {
            return None;
        };
        Some(TestResult::own_failure(measure.gate(), message))
    };
    coverage.minimums.iter().filter_map(missed).collect()
}
