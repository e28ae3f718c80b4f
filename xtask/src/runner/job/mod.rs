//! Takes one job through its engine, and through further engines when a test kills that one.

mod attempts;
mod shutdown;
mod trial;

use std::cell::RefCell;
use std::collections::VecDeque;
use std::time::Instant;

use anyhow::{Result, bail};

pub use self::shutdown::shut_down;
use super::context::{Context, Notice};
use super::nursery::Nursery;
use super::protocol::{Command, WorkerEvent};
use super::sanitizer_report;
use super::worker::{Silence, Worker};
use crate::model::events::Event;
use crate::model::plan::Job;
use crate::model::results::{Failure, FailureKind, TestResult};
use crate::model::select::Selector;
use crate::model::settings::Isolation;
use crate::model::test_case::TestCase;
use crate::model::verdict::{self, Step};

pub fn run<'a>(context: &'a Context, nursery: &Nursery<'a>, selector: &Selector, job: &Job) -> Result<()> {
    let new_run = || JobRun {
        held: None,
        context,
        selector,
        job,
        queue: job.tests.iter().map(|&test| Queued::new(test.clone())).collect(),
        provisional: Vec::new(),
        retries: VecDeque::new(),
        quit_suspects: None,
        has_listed: false,
        tests_in_engine: 0,
        has_leaked: false,
        needs_new_engine: false,
    };
    if !job.shares_engine
        && let Some(worker) = nursery.checked_engine(job.suite)?
        && new_run().try_in(nursery, worker)?
    {
        return Ok(());
    }
    let mut run = new_run();
    let outcome = run.run_queue(nursery, job.shares_engine).and_then(|()| run.run_retries(nursery));
    // The run ended before their turn, so their failures stand.
    run.retries.drain(..).for_each(|(_, result)| context.tell(Notice::Result(result)));
    outcome
}

struct JobRun<'a> {
    context: &'a Context<'a>,
    selector: &'a Selector,
    job: &'a Job<'a>,
    /// In an engine that other suites have used, what the pool hears only if the whole job passes.
    held: Option<RefCell<Vec<Notice>>>,
    queue: VecDeque<Queued>,
    /// Finished since the last frame, so any of them may have called `quit()`.
    provisional: Vec<(Queued, TestResult)>,
    /// Failed tests that wait for a pristine engine, each with its last result.
    retries: VecDeque<(Queued, TestResult)>,
    /// The tests that are being run again, a frame apart, because one of them called `quit()`.
    quit_suspects: Option<Vec<String>>,
    has_listed: bool,
    /// How many attempts the current engine has begun for this job.
    tests_in_engine: usize,
    /// An extension's object that a test leaves behind is the usual cause of a crash in the teardown.
    has_leaked: bool,
    /// The last test left its engine unfit for another.
    needs_new_engine: bool,
}

struct Queued {
    test: TestCase,
    retries: u32,
    spent_us: u64,
}

impl Queued {
    fn new(test: TestCase) -> Queued {
        Queued { test, retries: 0, spent_us: 0 }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum EngineState {
    Sound,
    Lost,
}

impl JobRun<'_> {
    fn run_queue(&mut self, nursery: &Nursery, shares_engine: bool) -> Result<()> {
        while !self.context.is_stopping() {
            let mut worker =
                if shares_engine { nursery.any_engine()? } else { nursery.pristine_engine(self.job.suite)? };
            match self.use_engine(&mut worker)? {
                EngineState::Sound if shares_engine && !self.needs_new_engine => nursery.give_back(worker),
                EngineState::Sound => self.finish_with(nursery, worker)?,
                EngineState::Lost => {}
            }
            if self.queue.is_empty() {
                break;
            }
        }
        self.report_unblamed_quit();
        Ok(())
    }

    fn finish_with<'a>(&mut self, nursery: &Nursery<'a>, worker: Worker<'a>) -> Result<()> {
        let unwanted = if self.needs_new_engine { Some(worker) } else { nursery.keep_if_unchanged(worker)? };
        let Some(worker) = unwanted else { return Ok(()) };
        let has_extensions = !nursery.host.extensions.is_empty();
        let may_crash = std::mem::take(&mut self.has_leaked) && has_extensions;
        // Without extensions the teardown runs nothing that an edit of a suite could have changed.
        let is_due = self.job.tears_down && self.queue.is_empty() && (has_extensions || !nursery.is_kept);
        let is_thorough = may_crash || is_due;
        shut_down(nursery, worker, self.job.suite, is_thorough)
    }

    /// Each retry gets an engine to itself, so that nothing which an earlier attempt left can make it pass.
    fn run_retries(&mut self, nursery: &Nursery) -> Result<()> {
        while !self.context.is_stopping()
            && let Some((queued, result)) = self.retries.pop_front()
        {
            self.context.report(Event::TestRetried { id: result.id(), attempt: queued.retries });
            self.queue.push_back(queued);
            self.run_queue(nursery, false)?;
            if let Some(never_started) = self.queue.pop_front() {
                self.retries.push_front((never_started, result));
            }
        }
        Ok(())
    }

    fn use_engine(&mut self, worker: &mut Worker) -> Result<EngineState> {
        self.tests_in_engine = 0;
        self.needs_new_engine = false;
        if self.open(worker)? == EngineState::Lost {
            return Ok(EngineState::Lost);
        }
        while !self.queue.is_empty() && !self.context.is_stopping() && !self.has_lost_trial() {
            let key = self.queue[0].test.key.clone();
            if self.run_batch(worker)? == EngineState::Lost {
                return Ok(EngineState::Lost);
            }
            // Each case of an isolated test is a test of its own. The retry of a flaky one is not.
            let is_next_isolated = self.isolates_tests() && self.queue.front().is_some_and(|next| next.test.key != key);
            if is_next_isolated || self.needs_new_engine {
                break;
            }
        }
        self.close(worker)
    }

    fn isolates_tests(&self) -> bool {
        let default = self.context.config.isolation;
        self.queue.front().is_some_and(|next| next.test.isolation.unwrap_or(default) == Isolation::Test)
    }

    fn open(&mut self, worker: &mut Worker) -> Result<EngineState> {
        worker.pictures.begin(self.stand_in_test("(before_all)"));
        worker.send(&Command::Open { suite: self.job.suite, total: self.queue.len() })?;
        let (bell, keys) = match worker.next(self.hook_deadline())? {
            Ok(WorkerEvent::Opened { bell, keys }) => (bell, keys),
            Ok(event) => bail!("the worker answered `open` with {event:?}"),
            Err(Silence::Interrupted) => return Ok(EngineState::Lost),
            Err(silence) => {
                self.report_incident("(before_all)", self.last_step(worker, silence, &TestCase::default()));
                self.abandon_queue();
                return Ok(EngineState::Lost);
            }
        };
        let mut step = worker.take_step(bell);
        let Some(keys) = keys else {
            step.mishap = Some(Failure::new(FailureKind::Error, "the suite does not load, so none of its tests ran"));
            self.report_incident("(load)", step);
            self.abandon_queue();
            return Ok(EngineState::Lost);
        };
        self.report_incident("(before_all)", step);
        if !std::mem::replace(&mut self.has_listed, true) {
            self.adopt(&keys);
        }
        Ok(EngineState::Sound)
    }

    /// Queues the tests that the engine sees in the file, but that were not found in its source.
    fn adopt(&mut self, keys: &[String]) {
        let Some(suite) = self.job.adopts else { return };
        if suite.tests.is_empty() && suite.ignored_keys.is_empty() && keys.is_empty() && !suite.is_support {
            self.context.say_once(Event::Note, format!("{} has no tests", suite.path));
        }
        for test in suite.missed_tests(keys).into_iter().filter(|test| self.selector.accepts(test)) {
            self.context
                .say_once(Event::Note, format!("only the engine sees {}; it runs, but `list` misses it", test.id()));
            self.tell(Notice::MoreTests(1));
            self.queue.push_back(Queued::new(test));
        }
    }

    fn close(&mut self, worker: &mut Worker) -> Result<EngineState> {
        worker.pictures.begin(self.stand_in_test("(after_all)"));
        worker.send(&Command::Close)?;
        let deadline = self.hook_deadline();
        let silence = loop {
            match worker.next(deadline)? {
                Ok(WorkerEvent::Frame) => self.confirm(),
                Ok(WorkerEvent::Closed { bell }) => {
                    self.report_incident("(after_all)", worker.take_step(bell));
                    return Ok(EngineState::Sound);
                }
                Ok(event) => bail!("the worker answered `close` with {event:?}"),
                Err(silence) => break silence,
            }
        };
        if silence == Silence::Quit && !self.provisional.is_empty() {
            self.blame_quit(worker, None);
        } else {
            self.confirm();
            if silence != Silence::Interrupted {
                self.report_incident("(after_all)", self.last_step(worker, silence, &TestCase::default()));
            }
        }
        Ok(EngineState::Lost)
    }

    fn hook_deadline(&self) -> Instant {
        Instant::now() + self.context.timeout(&TestCase::default()) + attempts::GRACE
    }

    /// What an engine left behind when it fell silent during `test`.
    fn last_step(&self, worker: &mut Worker, silence: Silence, test: &TestCase) -> Step {
        let mut mishap = match silence {
            Silence::TimedOut | Silence::Interrupted => verdict::timed_out(self.context.timeout(test)),
            Silence::Quit => Failure::new(FailureKind::Crash, "the engine was told to quit()"),
            Silence::Died(death) => worker.explain_death(death),
        };
        if silence != Silence::Quit {
            mishap.stack = worker.engine.stack();
        }
        let mut output = worker.engine.end();
        if matches!(silence, Silence::Died(_))
            && let Some(finding) = sanitizer_report::finding(&output)
        {
            (mishap.message, output) = (finding, sanitizer_report::tidy(&output, &self.context.engine.path));
        }
        Step { facts: worker.take_facts(), output, finish: None, mishap: Some(mishap) }
    }

    /// Facts are judged as those of a test, so the time outside any test needs one to stand for it.
    fn stand_in_test(&self, name: &str) -> TestCase {
        let Job { host, suite, tests, .. } = self.job;
        let file = tests.first().map_or(*suite, |test| &test.file).into();
        TestCase { file, ..TestCase::named(host.language, suite, name) }
    }

    /// Gives a step outside any test a result of its own, if something went wrong in it.
    fn report_incident(&self, name: &str, step: Step) {
        let result = self.context.judge.result(&self.stand_in_test(name), step);
        if result.is_red() {
            self.tell(Notice::Incident(result));
        } else {
            result.notes.into_iter().for_each(|note| self.context.say_once(Event::Note, note));
        }
    }

    /// The incident that was just reported stands for these tests.
    fn abandon_queue(&mut self) {
        self.tell(Notice::MoreTests(-(self.queue.len() as isize)));
        self.queue.clear();
    }
}
