//! Runs a home-made suite: a scene or `SceneTree` script that runs its own checks.

use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use regex::{Regex, RegexBuilder};

use super::context::{Context, Notice};
use super::engine_process::EngineProcess;
use super::printed_errors;
use super::private_copy::refused_writes;
use crate::host::interrupt;
use crate::host::process::Death;
use crate::model::events::Event;
use crate::model::facts::Fact;
use crate::model::host::Host;
use crate::model::plan::Job;
use crate::model::results::{Failure, FailureKind, Status, TestResult};
use crate::model::test_case::TestCase;
use crate::model::verdict::check_lines::{self, Check};
use crate::model::verdict::{self, Step, summary_line};

const USUAL_CHECK_LINE: &str = r"^\s*(?:PASS|(?<fail>FAIL))[: ]+(?<name>[^(:]+)";
const POLL_INTERVAL: Duration = Duration::from_millis(20);

/// The job's one test has the index of its `[[gdextest.external]]` as its key, unless it has no such table.
pub fn run(context: &Context, host: &Host, job: &Job) -> Result<()> {
    let test = job.tests[0];
    let rules = test.key.parse().ok().and_then(|index: usize| context.project.config.external.get(index));
    let (summary, check_line) = match rules {
        Some(rules) => (compile(rules.summary.as_deref())?, compile(rules.check.as_deref())?),
        None => (None, compile(Some(USUAL_CHECK_LINE))?),
    };
    let main: &[&str] = if job.suite.ends_with(".gd") { &["-s", job.suite] } else { &[job.suite] };
    let started = Instant::now();
    let mut engine = EngineProcess::spawn(context, context.scratch.directory("engine")?, host, job.clock, main)?;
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
    let text = anstream::adapter::strip_str(&output).to_string();
    let checks = check_line.as_ref().map(|pattern| check_lines::read(pattern, &text)).unwrap_or_default();
    let mishap = match death {
        None => Some(verdict::timed_out(context.timeout(test))),
        Some(death) if death.is_crash() => Some(Failure::new(FailureKind::Crash, format!("the engine {death}"))),
        Some(death) => {
            let by_checks = check_line.as_ref().map_or(Ok(()), |pattern| check_lines::judge(pattern, &checks));
            let as_a_whole = match (&summary, death) {
                (Some(summary), _) => summary_line::check(summary, &text),
                (None, Death::Exit(code)) if code != 0 => Err(format!("it exited with status {code}")),
                (None, _) => Ok(()),
            };
            by_checks.and(as_a_whole).err().map(|complaint| Failure::new(FailureKind::Assertion, complaint))
        }
    };
    context.tell(Notice::MoreTests(checks.len() as isize));
    for check in &checks {
        context.tell(Notice::Result(TestResult { worker, ..result_of(check, test) }));
    }
    // A script error ends only its function, so the suite's own count may have missed it.
    let mut facts: Vec<_> = printed_errors::from_scripts(&output).into_iter().map(Fact::Error).collect();
    facts.extend(refused_writes::take(&engine.dir, u64::MAX));
    context.tell(Notice::Result(TestResult {
        duration_ms: duration.as_millis() as u64,
        duration_us: duration.as_micros() as u64,
        started_us: started.duration_since(context.started()).as_micros() as u64,
        worker,
        ..context.judge.result(test, Step { facts, output, mishap, finish: None })
    }));
    Ok(())
}

fn compile(pattern: Option<&str>) -> Result<Option<Regex>> {
    let regex = pattern.map(|pattern| RegexBuilder::new(pattern).multi_line(true).crlf(true).build()).transpose();
    regex.context("a pattern in [[gdextest.external]] is not a regular expression")
}

fn result_of(check: &Check, suite: &TestCase) -> TestResult {
    let failure = |line: &&str| Failure { file: suite.file.clone(), ..Failure::new(FailureKind::Assertion, *line) };
    TestResult {
        // In brackets like a case, so that the id is a target for the suite.
        name: format!("{}[{}]", suite.name, check.name),
        status: if check.failures.is_empty() { Status::Pass } else { Status::Fail },
        failures: check.failures.iter().map(failure).collect(),
        ..verdict::blank_result(suite)
    }
}
