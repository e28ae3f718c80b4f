//! Runs a home-made suite: a scene or `SceneTree` script that prints its own summary line.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use regex::RegexBuilder;

use super::context::{Context, Notice};
use super::printed_errors;
use super::running::Running;
use crate::host::interrupt;
use crate::model::events::Event;
use crate::model::facts::Fact;
use crate::model::host::Host;
use crate::model::plan::Job;
use crate::model::results::{Failure, FailureKind, TestResult};
use crate::model::verdict::{self, Step, summary_line};

const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The job's one test has the summary's regular expression as its key.
pub fn run(context: &Context, host: &Host, job: &Job) -> Result<()> {
    let test = job.tests[0];
    let summary = RegexBuilder::new(&test.key).multi_line(true).crlf(true).build();
    let summary = summary.context("`summary` in [[gdextest.external]] is not a regular expression")?;
    let main: &[&str] = if job.suite.ends_with(".gd") { &["-s", job.suite] } else { &[job.suite] };
    let started = Instant::now();
    let mut engine = Running::spawn(context, context.scratch.directory("engine")?, host, job.clock, main)?;
    let worker = engine.slot.number;
    context.report(Event::TestStarted { worker, test: test.clone() });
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
        Some(_) => {
            let complaint = summary_line::check(&summary, &anstream::adapter::strip_str(&output).to_string()).err();
            complaint.map(|complaint| Failure::new(FailureKind::Assertion, complaint))
        }
    };
    // A script error ends only its function, so the suite's own count may have missed it.
    let facts = printed_errors::from_scripts(&output).into_iter().map(Fact::Error).collect();
    context.tell(Notice::Result(TestResult {
        duration_ms: duration.as_millis() as u64,
        duration_us: duration.as_micros() as u64,
        started_us: started.duration_since(context.started).as_micros() as u64,
        worker,
        ..context.judge.result(test, Step { facts, output, mishap, finish: None })
    }));
    Ok(())
}
