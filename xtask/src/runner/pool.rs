//! The engines of a run, and the one loop that hears from the threads which drive them.

use std::panic::{AssertUnwindSafe, catch_unwind};
use std::sync::mpsc::Receiver;
use std::time::{Duration, Instant};

use anyhow::{Result, bail};
use indexmap::IndexMap;

use super::context::{Context, Notice};
use super::job;
use super::nursery::Nursery;
use super::private_copy::is_lazy;
use crate::model::events::Event;
use crate::model::history::History;
use crate::model::host::Host;
use crate::model::plan::{Job, Plan};
use crate::model::results::TestResult;
use crate::model::settings::{Clock, DisplayMode};
use crate::model::test_case::{HostId, TestCase};

/// How soon the loop asks again for a task to start.
const TICK: Duration = Duration::from_millis(10);

pub struct Pool<'a> {
    pub(super) context: &'a Context<'a>,
    notices: Receiver<Notice>,
    pub(super) nurseries: IndexMap<(HostId, Clock), Nursery<'a>>,
}

impl<'a> Pool<'a> {
    pub fn new(context: &'a Context<'a>, notices: Receiver<Notice>, hosts: &'a [Host]) -> Pool<'a> {
        let reviewer = |host: &Host| Some((host.id, host.provider.reviewer.clone()?));
        context.judge.reviewers.get_or_init(|| hosts.iter().filter_map(reviewer).collect());
        let of_host = |host: &'a Host| {
            [Clock::Real, Clock::Fixed].map(|clock| ((host.id, clock), Nursery::new(context, host, clock)))
        };
        Pool { context, notices, nurseries: hosts.iter().flat_map(of_host).collect() }
    }

    /// Boots the hosts side by side, and returns the tests that their providers list.
    pub fn list(&self, mut sink: impl FnMut(&Event) -> Result<()>) -> Result<Vec<&TestCase>> {
        let config = self.context.config;
        let nurseries = self.nurseries.values().filter(|nursery| nursery.clock == config.clock);
        let (listing, mut others): (Vec<_>, Vec<_>) = nurseries.partition(|nursery| nursery.host.provider.lists_tests);
        // The others boot meanwhile only to save time.
        if listing.is_empty() || config.jobs == Some(1) {
            others.clear();
        }
        others.retain(|nursery| nursery.host.display == DisplayMode::Headless);
        let mut to_boot = listing.iter().chain(&others).enumerate();
        let boot = |nursery: &&Nursery| {
            // The nursery keeps a failure for whoever needs its engine.
            let _ = nursery.list();
            Ok(())
        };
        let hear = |notice: Notice| if let Notice::Event(event) = notice { sink(&event) } else { Ok(()) };
        self.supervise(|_| to_boot.next(), boot, hear)?;
        let lists: Vec<_> = listing.into_iter().map(Nursery::list).collect::<Result<_>>()?;
        Ok(lists.into_iter().flatten().collect())
    }

    /// Boots every engine that `plan` would clone.
    pub fn boot(&self, plan: &Plan) -> Result<()> {
        let jobs = plan.jobs(self.context.config, &History::default());
        jobs.iter().for_each(|job| self.nursery(job).expect_job(job));
        jobs.iter().try_for_each(|job| self.nursery(job).prepare(job.suite).map(drop))
    }

    /// Whether there is a paused engine whose next clones will see an edit of the staged project.
    pub fn is_worth_keeping(&self) -> bool {
        is_lazy(self.context.project) && self.nurseries.values().any(Nursery::has_paused_engine)
    }

    pub fn can_take_edits(&self, suites: &[String]) -> bool {
        let loaded = self.context.loaded_suites.lock().unwrap();
        suites.iter().all(|suite| !loaded.contains(suite))
    }

    /// Leaves only the paused engines.
    pub fn end_round(&mut self) {
        self.nurseries.values_mut().for_each(Nursery::end_round);
    }

    pub fn begin_round(&mut self, edited_suites: &[String]) {
        self.notices.try_iter().for_each(drop);
        self.context.begin_round();
        self.nurseries.values_mut().for_each(|nursery| nursery.note_edits(edited_suites));
    }

    /// Runs `plan` quietly, one job at a time, until something fails.
    pub fn first_failure(&self, plan: &Plan) -> Result<Option<TestResult>> {
        let context = self.context;
        context.resume();
        let jobs = plan.jobs(context.config, &History::default());
        let mut jobs = jobs.into_iter().map(|job| (self.nursery(&job), Job { tears_down: false, ..job })).enumerate();
        let mut failure = None;
        self.supervise(
            |running| if running.is_empty() && !context.is_stopping() { jobs.next() } else { None },
            |(nursery, job)| job::run(context, nursery, plan.selector, &job),
            |notice| {
                if let Notice::Result(result) | Notice::Incident(result) | Notice::ShutdownFailed(result) = notice
                    && result.is_red()
                {
                    context.stop();
                    failure.get_or_insert(result);
                }
                Ok(())
            },
        )?;
        Ok(failure)
    }

    pub(super) fn nursery(&self, job: &Job) -> &Nursery<'a> {
        &self.nurseries[&(job.host, job.clock)]
    }

    /// Does the `work` of each task on a thread of its own, and has `hear` take the notices meanwhile. `next` gets the
    /// numbers of the running tasks, and may hand out another with its number. The first error stops the run.
    pub(super) fn supervise<T: Send>(
        &self,
        mut next: impl FnMut(&[usize]) -> Option<(usize, T)>,
        work: impl Fn(T) -> Result<()> + Sync,
        mut hear: impl FnMut(Notice) -> Result<()>,
    ) -> Result<()> {
        let (context, work) = (self.context, &work);
        let (mut running, mut outcome) = (Vec::new(), Ok(()));
        let mut next_look = Instant::now();
        std::thread::scope(|scope| {
            loop {
                if Instant::now() >= next_look {
                    while let Some((number, task)) = next(&running) {
                        running.push(number);
                        scope.spawn(move || context.tell(Notice::Done(number, catch_panic(|| work(task)))));
                    }
                    if running.is_empty() {
                        return outcome;
                    }
                    next_look = Instant::now() + TICK;
                }
                let heard = match self.notices.recv_timeout(next_look.saturating_duration_since(Instant::now())) {
                    Ok(Notice::Done(number, result)) => {
                        running.retain(|&other| other != number);
                        next_look = Instant::now();
                        result
                    }
                    Ok(notice) => hear(notice),
                    Err(_) => continue,
                };
                if heard.is_err() && outcome.is_ok() {
                    context.stop();
                    outcome = heard;
                }
            }
        })
    }
}

/// Otherwise the loop would wait for that task for ever.
fn catch_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    catch_unwind(AssertUnwindSafe(work)).unwrap_or_else(|_| bail!("gdextest has a bug; see above"))
}
