//! Collects the results of a run, and turns its notices into events.

use std::collections::HashSet;
use std::time::Duration;

use anyhow::Result;

use super::context::{Context, Notice};
use crate::host::interrupt;
use crate::model::events::Event;
use crate::model::results::{RunRecord, TestResult};
use crate::model::verdict;

const SHORTEST_RUN_WORTH_A_HINT: Duration = Duration::from_secs(1);

pub type Sink<'a> = &'a mut dyn FnMut(&Event) -> Result<()>;

pub struct Tally<'a, 's> {
    context: &'a Context<'a>,
    sink: Sink<'s>,
    expected: usize,
    results: Vec<TestResult>,
    incidents: HashSet<String>,
    shutdown: Option<TestResult>,
    waited: Duration,
}

impl<'a, 's> Tally<'a, 's> {
    pub fn new(context: &'a Context<'a>, sink: Sink<'s>) -> Self {
        let (results, incidents) = (Vec::new(), HashSet::new());
        Tally { context, sink, expected: 0, results, incidents, shutdown: None, waited: Duration::ZERO }
    }

    pub fn start(&mut self, tests: usize) -> Result<()> {
        self.expected = tests;
        (self.sink)(&Event::RunStarted { tests })
    }

    pub fn hear(&mut self, notice: Notice) -> Result<()> {
        match notice {
            Notice::Event(event) => return (self.sink)(&event),
            Notice::Result(result) => return self.add(result),
            Notice::Incident(result) if self.incidents.insert(result.id()) => {
                return self.hear(Notice::MoreTests(1)).and(self.add(result));
            }
            Notice::MoreTests(count) => {
                self.expected = self.expected.saturating_add_signed(count);
                return (self.sink)(&Event::TotalChanged { tests: self.expected });
            }
            Notice::ShutdownFailed(result) => {
                self.fail_fast_on(&result);
                match &mut self.shutdown {
                    Some(shared) => verdict::merge_shutdown(shared, result),
                    None => self.shutdown = Some(result),
                }
            }
            Notice::Waited(time) => self.waited += time,
            Notice::Incident(_) | Notice::Done(..) => {}
        }
        Ok(())
    }

    fn add(&mut self, mut result: TestResult) -> Result<()> {
        verdict::fail_if_denied(&self.context.config.deny, &mut result);
        self.fail_fast_on(&result);
        self.results.push(result.clone());
        (self.sink)(&Event::TestFinished(result))
    }

    fn fail_fast_on(&self, result: &TestResult) {
        if result.is_red() && self.context.config.fail_fast {
            self.context.stop();
        }
    }

    pub fn into_record(mut self) -> (RunRecord, Result<()>) {
        let outcome = self.shutdown.take().map_or(Ok(()), |shutdown| self.hear(Notice::Incident(shutdown)));
        let duration = self.context.started().elapsed();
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
        (record, outcome)
    }
}
