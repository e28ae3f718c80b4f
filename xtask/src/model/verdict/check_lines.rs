//! Reads the checks of a home-made suite that prints a line for each.

use std::collections::HashMap;

use regex::Regex;

pub struct Check<'a> {
    pub name: &'a str,
    /// The lines that say it failed. Checks that share a name count as one.
    pub failures: Vec<&'a str>,
}

/// In the order of their first lines.
pub fn read<'a>(pattern: &Regex, output: &'a str) -> Vec<Check<'a>> {
    let (mut checks, mut positions) = (Vec::new(), HashMap::new());
    for line in output.lines() {
        let Some(found) = pattern.captures(line) else { continue };
        let name = found.name("name").map_or(line, |name| name.as_str()).trim();
        let position = *positions.entry(name).or_insert(checks.len());
        if position == checks.len() {
            checks.push(Check { name, failures: Vec::new() });
        }
        if found.name("fail").is_some_and(|mark| !mark.is_empty()) {
            checks[position].failures.push(line.trim());
        }
    }
    checks
}

/// The suite fails with its checks, so that `--failed` runs it again.
pub fn judge(pattern: &Regex, checks: &[Check]) -> Result<(), String> {
    match checks.iter().filter(|check| !check.failures.is_empty()).count() {
        0 if checks.is_empty() => Err(format!("it printed no check that matches {pattern}")),
        0 => Ok(()),
        failed => Err(format!("{failed} of its {} checks failed", checks.len())),
    }
}
