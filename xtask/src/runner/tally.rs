//! Collects the results of a run, and is the only caller of the reporters while it lasts.

use std::collections::HashSet;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use anyhow::Result;

use super::{Context, Notice, verdict};
use crate::host::interrupt;
use crate::model::events::Event;
use crate::model::results::{Failure, FailureKind, RunRecord, Status, TestResult};
use crate::report::Reporters;

/// How soon the dispatcher looks again for idle cores.
const TICK: Duration = Duration::from_millis(10);
const SHORTEST_RUN_WORTH_A_HINT: Duration = Duration::from_secs(1);

pub struct Tally<'a> {
    context: &'a Context<'a>,
    reporters: &'a mut Reporters,
    expected: usize,
    results: Vec<TestResult>,
    incidents: HashSet<String>,
    shutdown: Option<TestResult>,
    notes: HashSet<String>,
    waited: Duration,
    outcome: Result<()>,
}

impl<'a> Tally<'a> {
    pub fn new(context: &'a Context, reporters: &'a mut Reporters, expected: usize) -> Tally<'a> {
        let (results, incidents, shutdown, notes, waited) = Default::default();
        let mut tally =
            Tally { context, reporters, expected, results, incidents, shutdown, notes, waited, outcome: Ok(()) };
        tally.report(&Event::RunStarted { tests: expected });
        tally
    }

    /// Hears notices for one tick, or until a job ends.
    pub fn listen(&mut self, notices: &Receiver<Notice>, mut on_job_end: impl FnMut(usize)) {
        let deadline = std::time::Instant::now() + TICK;
        while let Some(left) = deadline.checked_duration_since(std::time::Instant::now())
            && let Ok(notice) = notices.recv_timeout(left)
        {
            if let Notice::JobEnded(index, outcome) = notice {
                self.check(outcome);
                return on_job_end(index);
            }
            self.hear(notice);
        }
    }

    pub fn hear(&mut self, notice: Notice) {
        match notice {
            // Every engine has the same things to say.
            Notice::Event(Event::Note(text)) if !self.notes.insert(text.clone()) => {}
            Notice::Event(event) => self.report(&event),
            Notice::Result(result) => self.add(result),
            Notice::Incident(result) if self.incidents.insert(result.id()) => {
                self.hear(Notice::MoreTests(1));
                self.add(result);
            }
            Notice::ShutdownFailed(result) => self.add_to_shutdown(result),
            Notice::MoreTests(count) => {
                self.expected = self.expected.saturating_add_signed(count);
                self.report(&Event::TotalChanged { tests: self.expected });
            }
            Notice::Waited(time) => self.waited += time,
            Notice::Incident(_) | Notice::JobEnded(..) => {}
        }
    }

    fn add(&mut self, mut result: TestResult) {
        verdict::deny(&self.context.config.deny, &mut result);
        if result.is_red() && self.context.config.fail_fast {
            self.context.stop();
        }
        let event = Event::TestFinished(result);
        self.report(&event);
        if let Event::TestFinished(result) = event {
            self.results.push(result);
        }
    }

    fn add_to_shutdown(&mut self, result: TestResult) {
        if self.context.config.fail_fast {
            self.context.stop();
        }
        let Some(shutdown) = &mut self.shutdown else {
            self.shutdown = Some(result);
            return;
        };
        if result.status == Status::Crashed {
            shutdown.status = Status::Crashed;
        }
        for failure in result.failures {
            // Many engines fail in the same place, and a crash's message differs only in the suite that it names.
            let is_same = |known: &Failure| {
                (known.kind, &known.file, known.line) == (failure.kind, &failure.file, failure.line)
                    && (known.kind == FailureKind::Crash || known.message == failure.message)
            };
            if shutdown.failures.len() < verdict::MOST_FAILURES_SHOWN && !shutdown.failures.iter().any(is_same) {
                shutdown.failures.push(failure);
            }
        }
    }

    fn report(&mut self, event: &Event) {
        let outcome = self.reporters.event(event);
        self.check(outcome);
    }

    /// The first error stops the run.
    fn check(&mut self, outcome: Result<()>) {
        if outcome.is_err() && self.outcome.is_ok() {
            self.context.stop();
            self.outcome = outcome;
        }
    }

    pub fn into_record(mut self) -> (RunRecord, Result<()>) {
        if let Some(shutdown) = self.shutdown.take() {
            self.hear(Notice::Incident(shutdown));
        }
        let duration = self.context.started.elapsed();
        let in_tests = Duration::from_micros(self.results.iter().map(|result| result.duration_us).sum());
        let mut hints = Vec::new();
        if duration > SHORTEST_RUN_WORTH_A_HINT && self.waited > in_tests.max(duration) / 2 {
            let saving = duration.mul_f64(self.waited.div_duration_f64(in_tests.max(duration)).min(1.0));
            hints.push(format!(
                "tests waited {:.1?} for frames and timers; --clock fixed would save up to {saving:.1?} of this run",
                self.waited
            ));
        }
        let record = RunRecord {
            not_run: self.expected.saturating_sub(self.results.len()),
            results: self.results,
            duration,
            seed: self.context.seed,
            interrupted: interrupt::requested(),
            hints,
            ..RunRecord::default()
        };
        (record, self.outcome)
    }
}
