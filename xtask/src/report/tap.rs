//! TAP version 13, which readers of version 14 take too, and `prove` knows no later one.
//! It is written when the run ends, since only then is the plan known.

use std::io::{Result, Write};

use super::outcome::{self, Counts, Outcome, Report};
use super::{failure, stored, text};
use crate::model::results::{Status, TestResult};

pub fn write(report: &Report, out: &mut dyn Write) -> Result<()> {
    let counts = report.counts();
    writeln!(out, "TAP version 13\n1..{}", counts.total())?;
    for (index, result) in report.results().enumerate() {
        write_point(index + 1, result, out)?;
    }
    if let Some(shortfall) = outcome::shortfall(report.record) {
        writeln!(out, "# {shortfall}")?;
    }
    let Counts { pass, fail, error, pending, skipped, worker_crashes } = counts;
    writeln!(
        out,
        "# pass={pass} fail={fail} error={error} pending={pending} skipped={skipped} worker_crashes={worker_crashes}"
    )
}

fn write_point(number: usize, result: &TestResult, out: &mut dyn Write) -> Result<()> {
    let name = escape(&(stored::label(result.language, &result.suite, &result.name) + &result.engine_suffix()));
    let outcome = Outcome::of(result);
    let comment = match outcome {
        Outcome::Pass | Outcome::Fail => format!("{} µs", result.duration().as_micros()),
        Outcome::Error => "ERROR".into(),
        Outcome::Pending => format!("SKIP pending: {}", escape(&result.reason)),
        Outcome::Skip => format!("SKIP {}", escape(&result.reason)),
    };
    writeln!(out, "{} {number} - {name} # {}", if result.is_red() { "not ok" } else { "ok" }, comment.trim_end())?;
    if !result.is_red() {
        return Ok(());
    }
    let messages: Vec<_> = result.failures.iter().map(failure::with_stack).collect();
    writeln!(out, "  ---")?;
    if outcome == Outcome::Error {
        writeln!(out, "  error: {}", yaml(&messages.join("\n")))?;
    } else {
        writeln!(out, "  failures:")?;
        messages.iter().try_for_each(|message| writeln!(out, "    - {}", yaml(message)))?;
    }
    if !result.output.is_empty() {
        writeln!(out, "  output: {}", yaml(&text::uncolored(&result.output)))?;
    }
    writeln!(out, "  ...")?;
    if result.status == Status::Crashed {
        writeln!(out, "# worker {} crashed in {name}", result.worker)?;
    }
    Ok(())
}

/// An unescaped `# TODO` in a name would turn a failure into a pass.
fn escape(text: &str) -> String {
    text::reveal(text).replace('\\', "\\\\").replace('#', "\\#")
}

/// A JSON string is a YAML string, once the characters that YAML forbids are spelled out.
fn yaml(text: &str) -> String {
    serde_json::Value::from(text::reveal_lines(text)).to_string()
}
