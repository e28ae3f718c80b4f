//! Endless recursion in GDScript. No Logger can run on a full stack, so only the output has the error. What the worker
//! reports is the engine's complaint about each call that it unwinds.

use regex::Regex;

use crate::model::facts::Fact;

const UNDERFLOW: &str = "Stack underflow! (Engine Bug)";

/// Makes the first of those complaints name the cause, and drops the others.
pub fn explain(facts: &mut Vec<Fact>, output: &mut String, is_own: impl Fn(&str) -> bool) {
    let mut is_explained = false;
    facts.retain_mut(|fact| {
        let Fact::Error(error) = fact else { return true };
        if error.message != UNDERFLOW {
            return true;
        }
        if is_explained {
            return false;
        }
        is_explained = true;
        error.message = "stack overflow: check for infinite recursion".into();
        error.condition.clear();
        if let Some((file, line)) = innermost_place(output, &is_own) {
            (error.file, error.line) = (file, line);
        }
        true
    });
    if is_explained {
        let noise = format!(r"(?m)^ERROR: {}\r?\n.*\n|^ +\[\d\d+\] .*\n", regex::escape(UNDERFLOW));
        *output = Regex::new(&noise).expect("the pattern is valid").replace_all(output, "").into_owned();
    }
}

fn innermost_place(output: &str, is_own: impl Fn(&str) -> bool) -> Option<(String, f64)> {
    let (_, backtrace) = output.split_once("Stack overflow")?;
    backtrace.lines().filter(|line| !is_own(line)).find_map(|line| {
        let (_, place) = line.strip_suffix(')')?.split_once(" (res://")?;
        let (file, line) = place.rsplit_once(':')?;
        Some((format!("res://{file}"), line.parse().ok()?))
    })
}
