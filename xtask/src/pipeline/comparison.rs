//! `--compare`: the timings of an earlier run beside those of this one.

use anyhow::{Context, Result, ensure};

use crate::host::disk::is_same_file;
use crate::model::comparison;
use crate::model::options::TestOptions;
use crate::model::results::TestResult;
use crate::model::status;
use crate::report::merge;

/// A run also calls this first, to refuse a wrong file before it deletes its stale reports and spends time on a build.
pub fn read_earlier(options: &TestOptions) -> Result<Vec<TestResult>> {
    let Some(path) = &options.compare else { return Ok(Vec::new()) };
    ensure!(
        !options.report.json.as_ref().is_some_and(|json| is_same_file(json, path)),
        "--json would replace {path}, which --compare reads; write this run's results to another file"
    );
    let results = merge::read(path).with_context(|| format!("--compare: cannot read the results in {path}"))?.results;
    ensure!(
        results.iter().any(|result| !result.timings.is_empty()),
        "--compare: {path} holds no timings; write it with `gdextest --bench --json {path}`"
    );
    Ok(results)
}

/// Adds the earlier figures to `results` and shows them. Gives the result of a missed `--max-slowdown`.
pub fn conclude(options: &TestOptions, results: &mut [TestResult]) -> Result<Option<TestResult>> {
    let Some(path) = &options.compare else { return Ok(None) };
    comparison::add_earlier(results, &read_earlier(options)?);
    status::note(format_args!("medians, compared with {path}:\n  {}", comparison::lines(results).join("\n  ")));
    Ok(options.max_slowdown.and_then(|limit| comparison::missed_limit(results, limit)))
}
