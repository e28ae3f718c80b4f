//! Compares the timings of a run with those of an earlier one.

use super::results::TestResult;
use super::timings::{Earlier, Timings};

/// Gives each timing in `results` the figures of its counterpart: the one of the same test, label and position.
pub fn add_earlier(results: &mut [TestResult], earlier: &[TestResult]) {
    for result in results {
        let namesakes = earlier.iter().filter(|before| before.id() == result.id());
        let Some(before) = namesakes.min_by_key(|before| before.engine != result.engine) else { continue };
        let mut unmatched: Vec<&Timings> = before.timings.iter().collect();
        for timings in &mut result.timings {
            let Some(index) = unmatched.iter().position(|before| before.label == timings.label) else { continue };
            let median_ms = unmatched.remove(index).median_ms;
            // GDScript's clock gives zero for what takes less than a microsecond.
            if median_ms > 0.0 {
                let change_percent = (timings.median_ms / median_ms - 1.0) * 100.0;
                timings.earlier = Some(Earlier { median_ms, change_percent });
            }
        }
    }
}

/// A line for each timing, after `add_earlier`.
pub fn lines(results: &[TestResult]) -> Vec<String> {
    timings_of(results).map(|(result, timings)| line(result, timings)).collect()
}

/// The failed result `gdextest.slowdown`, if a median grew by more than `limit` percent or none could be compared.
pub fn missed_limit(results: &[TestResult], limit: f64) -> Option<TestResult> {
    let change = |timings: &Timings| timings.earlier.as_ref().map(|earlier| earlier.change_percent);
    if timings_of(results).all(|(_, timings)| change(timings).is_none()) {
        let message = "--max-slowdown checked nothing: no timing of this run is in the file that --compare names";
        return Some(TestResult::own_failure("slowdown", message.into()));
    }
    let slower = timings_of(results).filter(|(_, timings)| change(timings) > Some(limit));
    let lines: Vec<_> = slower.map(|(result, timings)| line(result, timings)).collect();
    if lines.is_empty() {
        return None;
    }
    Some(TestResult::own_failure("slowdown", format!("slower by more than {limit}%:\n{}", lines.join("\n"))))
}

fn timings_of(results: &[TestResult]) -> impl Iterator<Item = (&TestResult, &Timings)> {
    results.iter().flat_map(|result| result.timings.iter().map(move |timings| (result, timings)))
}

fn line(result: &TestResult, timings: &Timings) -> String {
    let id = result.id_with_engine();
    let name = if timings.label.is_empty() { id } else { format!("{id} ({})", timings.label) };
    let (scale, unit) = timings.unit();
    let duration = |ms: f64| format!("{:.3} {unit}", ms * scale);
    let now = duration(timings.median_ms);
    match &timings.earlier {
        Some(Earlier { median_ms, change_percent }) => {
            format!("{name}: {} -> {now} ({change_percent:+.1}%)", duration(*median_ms))
        }
        None => format!("{name}: {now} (no earlier figure)"),
    }
}
