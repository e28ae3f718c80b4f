//! Judges a home-made suite by the summary line that it printed.

use regex::Regex;

/// No match may count a failure, and the last count of passes must be above zero.
pub fn check(summary: &Regex, output: &str) -> Result<(), String> {
    if !summary.is_match(output) {
        return Err(format!("it printed no summary line that matches {summary}"));
    }
    let (mut passed, mut failure) = (0, None);
    for line in summary.captures_iter(output) {
        let (passes, failures) = (count(&line, "pass")?, count(&line, "fail")?);
        passed = passes.unwrap_or(passed);
        if let Some(failed @ 1..) = failures {
            failure = Some(format!("its summary counts {failed} failed and {passed} passed"));
        }
    }
    match failure {
        Some(failure) => Err(failure),
        None if passed == 0 => Err("its summary counts no tests".into()),
        None => Ok(()),
    }
}

/// `None` for an optional group that matched nothing.
fn count(line: &regex::Captures, group: &str) -> Result<Option<u64>, String> {
    match line.name(group).map_or("", |found| found.as_str().trim()) {
        "" => Ok(None),
        text => {
            text.parse().map(Some).map_err(|_| format!("the group `{group}` of its summary is `{text}`, not a count"))
        }
    }
}
