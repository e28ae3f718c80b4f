//! Runs a batch of tests in an open suite, and decides about retries, cases and blame.

use std::time::{Duration, Instant};

use anyhow::{Result, bail};

use super::{EngineState, JobRun, Queued};
use crate::model::events::Event;
use crate::model::facts::{Case, Fact, FailedCheck, Finish};
use crate::model::results::{Failure, FailureKind, Mark, Status, TestResult};
use crate::model::retry::{self, Retry};
use crate::model::settings::Clock;
use crate::model::test_case::TestCase;
use crate::model::verdict::{self, Step};
use crate::runner::context::Notice;
use crate::runner::protocol::{Command, TestOrder, WorkerEvent};
use crate::runner::worker::{Silence, Worker};

/// The worker stops at every failure, and the rest of its batch is then sent again.
const BATCH_SIZE: usize = 64;
/// Time for a test that the worker cancels to clean up, before its engine is killed.
pub const GRACE: Duration = Duration::from_millis(250);

/// The attempt that the engine is running.
pub(super) struct Attempt {
    queued: Queued,
    started: Instant,
    worker: usize,
}

impl JobRun<'_> {
    pub(super) fn run_batch(&mut self, worker: &mut Worker) -> Result<EngineState> {
        let config = self.context.config;
        let batch = self.queue.iter().take(if config.fail_fast || self.isolates_tests() { 1 } else { BATCH_SIZE });
        let tests = batch.map(|queued| order_for(&queued.test, self.context.timeout(&queued.test))).collect();
        worker.send(&Command::Run { tests, a_frame_apart: self.quit_suspects.is_some() })?;

        let mut running: Option<Attempt> = None;
        let mut warning_time = None;
        loop {
            let deadline = match &running {
                Some(attempt) => attempt.started + self.context.timeout(&attempt.queued.test) + GRACE,
                None => self.hook_deadline(),
            };
            match worker.next(warning_time.unwrap_or(deadline).min(deadline))? {
                Ok(WorkerEvent::Started) => {
                    running = Some(self.begin(worker)?);
                    warning_time = config.timeout_warn.map(|after| Instant::now() + Duration::from_millis(after));
                }
                Ok(WorkerEvent::Finished(finish)) => {
                    let Some(attempt) = running.take() else {
                        bail!("the worker finished a test that it never started")
                    };
                    warning_time = None;
                    let was_cancelled = finish.cancelled;
                    self.finish(worker, attempt, finish);
                    if was_cancelled {
                        // What the test left running may still wake up and disturb the next.
                        self.confirm();
                        return Ok(EngineState::Lost);
                    }
                }
                Ok(WorkerEvent::Frame) => self.confirm(),
                Ok(WorkerEvent::Idle) => return Ok(EngineState::Sound),
                Ok(event) => bail!("the worker answered `run` with {event:?}"),
                Err(Silence::TimedOut) if warning_time.take().is_some_and(|time| time < deadline) => {
                    let id = running.as_ref().map(|attempt| attempt.queued.test.id()).unwrap_or_default();
                    let after = Duration::from_millis(config.timeout_warn.unwrap_or_default());
                    self.context.report(Event::TestSlow { id, after });
                }
                Err(silence) => {
                    self.lose_engine(worker, silence, running);
                    return Ok(EngineState::Lost);
                }
            }
        }
    }

    fn begin(&mut self, worker: &mut Worker) -> Result<Attempt> {
        let Some(queued) = self.queue.pop_front() else { bail!("the worker started a test that nobody asked for") };
        worker.pictures.begin(queued.test.clone());
        let worker = worker.engine.slot.number;
        self.tests_in_engine += 1;
        if queued.retries == 0 {
            self.context.report(Event::TestStarted { worker, test: queued.test.clone() });
        }
        Ok(Attempt { queued, started: Instant::now(), worker })
    }

    fn finish(&mut self, worker: &mut Worker, attempt: Attempt, finish: Finish) {
        let mut step = worker.take_step(finish.bell);
        let is_decisive =
            |fact: &Fact| matches!(fact, Fact::Failure(_) | Fact::Error(_) | Fact::Muted | Fact::Cases { .. });
        if finish.needs_decision && !step.facts.iter().any(is_decisive) {
            let message = format!(
                "the test failed, but its failure could not be written to {}; is the disk full?",
                worker.engine.dir
            );
            step.facts.push(Fact::Failure(FailedCheck { message, ..FailedCheck::default() }));
        }
        let cases = step.facts.iter_mut().find_map(|fact| match fact {
            Fact::Cases { cases } => Some(std::mem::take(cases)),
            _ => None,
        });
        if finish.waited_us > 1000 && self.job.clock == Clock::Real {
            self.tell(Notice::Waited(Duration::from_micros(finish.waited_us)));
        }
        let limit = self.context.timeout(&attempt.queued.test);
        if finish.cancelled || Duration::from_micros(finish.us) > limit {
            step.mishap = Some(verdict::timed_out(limit));
        }
        let result = self.judge(&attempt, finish.us, Step { finish: Some(finish), ..step });
        self.has_leaked |= result.marks.contains(&Mark::Leaky);
        self.needs_new_engine = finish.needs_new_engine;
        let queued = attempt.queued;
        if let Some(cases) = cases
            && !cases.is_empty()
            && !result.is_red()
        {
            return self.queue_cases(&queued.test, cases);
        }
        let follows_others = self.tests_in_engine > 1 || self.job.shares_engine;
        let again = |queued: Queued| Queued { retries: queued.retries + 1, spent_us: result.duration_us, ..queued };
        match retry::decide(self.context.config, &queued.test, &result, &finish, follows_others) {
            Retry::No => self.provisional.push((queued, result)),
            Retry::InPristineEngine => self.retries.push_back((again(queued), result)),
            Retry::InSameEngine => {
                self.context.report(Event::TestRetried { id: result.id(), attempt: queued.retries + 1 });
                self.queue.push_front(again(queued));
            }
        }
    }

    fn judge(&self, attempt: &Attempt, us: u64, step: Step) -> TestResult {
        let Attempt { queued, started, worker } = attempt;
        let duration_us = queued.spent_us + us;
        // The tool hears of a start a little late, but of an end at once.
        let ended = Instant::now().min(*started + Duration::from_micros(us)).duration_since(self.context.started());
        let mut result = TestResult {
            duration_us,
            duration_ms: duration_us / 1000,
            started_us: (ended.as_micros() as u64).saturating_sub(duration_us),
            retries: queued.retries,
            worker: *worker,
            ..self.context.judge.result(&queued.test, step)
        };
        if result.retries > 0 && result.status == Status::Pass {
            result.marks.push(Mark::Flaky);
        }
        let is_final =
            result.status != Status::Fail || queued.retries >= retry::allowed(self.context.config, &queued.test);
        let is_denied = !result.is_red() && verdict::is_denied(&self.context.config.deny, &result);
        if self.context.config.fail_fast && self.held.is_none() && (result.is_red() && is_final || is_denied) {
            self.context.stop();
        }
        result
    }

    fn queue_cases(&mut self, parent: &TestCase, cases: Vec<Case>) {
        let to_test =
            |case: Case| TestCase { key: case.key, name: format!("{}[{}]", parent.name, case.label), ..parent.clone() };
        let tests = self.selector.choose_cases(parent, cases.into_iter().map(to_test).collect());
        self.tell(Notice::MoreTests(tests.len() as isize - 1));
        tests.into_iter().rev().for_each(|test| self.queue.push_front(Queued::new(test)));
    }

    fn lose_engine(&mut self, worker: &mut Worker, silence: Silence, running: Option<Attempt>) {
        match (silence, running) {
            (Silence::Interrupted, _) => self.confirm(),
            (Silence::Quit, running)
                if !self.provisional.is_empty() && (running.is_none() || self.quit_suspects.is_none()) =>
            {
                self.blame_quit(worker, running)
            }
            (_, Some(attempt)) => {
                self.confirm();
                if silence == Silence::Quit {
                    self.quit_suspects = None;
                }
                let us = attempt.started.elapsed().as_micros() as u64;
                let step = self.last_step(worker, silence, &attempt.queued.test);
                self.tell(Notice::Result(self.judge(&attempt, us, step)));
            }
            (_, None) => {
                // Without progress the next engine would go the same way.
                if self.provisional.is_empty() {
                    self.abandon_queue();
                }
                self.confirm();
                self.report_incident("(between tests)", self.last_step(worker, silence, &TestCase::default()));
            }
        }
    }

    /// Finds out which of the tests since the last frame called `quit()`, by running them again if need be.
    pub(super) fn blame_quit(&mut self, worker: &mut Worker, running: Option<Attempt>) {
        if self.provisional.len() == 1 && running.is_none() {
            let (queued, mut result) = self.provisional.remove(0);
            let mishap = self.last_step(worker, Silence::Quit, &queued.test).mishap.unwrap_or_default();
            let mishap = verdict::with_blind_spot(&queued.test, mishap);
            result.failures.push(Failure { file: result.file.clone(), line: result.line, ..mishap });
            let result = TestResult { status: Status::Crashed, marks: Vec::new(), reason: String::new(), ..result };
            self.tell(Notice::Result(result));
            self.quit_suspects = None;
        } else {
            let suspects =
                self.provisional.drain(..).map(|(queued, _)| queued).chain(running.map(|attempt| attempt.queued));
            let suspects: Vec<_> = suspects.collect();
            self.quit_suspects = Some(suspects.iter().map(|queued| queued.test.name.clone()).collect());
            suspects.into_iter().rev().for_each(|queued| self.queue.push_front(queued));
        }
    }

    /// A `quit()` that did not happen again must still turn the run red.
    pub(super) fn report_unblamed_quit(&mut self) {
        if let Some(suspects) = self.quit_suspects.take() {
            let message = format!("the engine was told to quit() by one of these tests: {}", suspects.join(", "));
            let mishap = Some(Failure::new(FailureKind::Crash, message));
            self.report_incident("(between tests)", Step { mishap, ..Step::default() });
        }
    }

    pub(super) fn confirm(&mut self) {
        std::mem::take(&mut self.provisional).into_iter().for_each(|(_, result)| self.tell(Notice::Result(result)));
    }
}

fn order_for(test: &TestCase, timeout: Duration) -> TestOrder<'_> {
    TestOrder { key: &test.key, is_async: test.is_async, timeout_ms: timeout.as_millis() as u64 }
}
