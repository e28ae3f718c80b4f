//! Runs a home-made suite: a scene or `SceneTree` script that prints its own summary line.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use regex::{Regex, RegexBuilder};

use super::protocol::Fact;
use super::running::Running;
use super::verdict::{self, Step};
use super::{Context, Notice, printed_errors};
use crate::host::interrupt;
use crate::model::events::Event;
use crate::model::host::Host;
use crate::model::plan::Job;
use crate::model::results::{Failure, FailureKind, TestResult};
use crate::report::uncolored;

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The job's one test has the summary's regular expression as its key.
pub fn run(context: &Context, host: &Host, job: &Job) -> Result<()> {
    let test = job.tests[0];
    let summary = summary_pattern(&test.key)?;
    let main: &[&str] = if job.suite.ends_with(".gd") { &["-s", job.suite] } else { &[job.suite] };
    let started = Instant::now();
    let mut engine = Running::spawn(context, context.scratch.directory("engine")?, host, job.clock, main)?;
    let worker = engine.slot.number;
    context.tell(Notice::Event(Event::TestStarted { worker, test: test.clone() }));
    while engine.death().is_none() && started.elapsed() < context.timeout(test) {
        if interrupt::requested() {
            return Ok(());
        }
        engine.wait(POLL_INTERVAL);
    }
    let (death, duration) = (engine.death(), started.elapsed());
    let output = engine.end();
    let mishap = match death {
        None => Some(verdict::timed_out(context.timeout(test))),
        Some(death) if death.is_crash() => Some(Failure::new(FailureKind::Crash, format!("the engine {death}"))),
        Some(_) => read_summary(&summary, &uncolored(&output)),
    };
    // A script error ends only its function, so the suite's own count may have missed it.
    let facts = printed_errors::from_scripts(&output).into_iter().map(Fact::Error).collect();
    context.tell(Notice::Result(TestResult {
        duration_ms: duration.as_millis() as u64,
        duration_us: duration.as_micros() as u64,
        started_us: started.duration_since(context.started).as_micros() as u64,
        worker,
        ..verdict::judge(context, test, Step { facts, output, mishap, finish: None })
    }));
    Ok(())
}

fn summary_pattern(pattern: &str) -> Result<Regex> {
    let summary = RegexBuilder::new(pattern).multi_line(true).crlf(true).build();
    summary.context("`summary` in [[gdextest.external]] is not a regular expression")
}

fn read_summary(summary: &Regex, output: &str) -> Option<Failure> {
    let complaint = check_summary(summary, output).err()?;
    Some(Failure::new(FailureKind::Assertion, complaint))
}

/// No match may count a failure, and the last count of passes must be above zero.
fn check_summary(summary: &Regex, output: &str) -> Result<(), String> {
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
