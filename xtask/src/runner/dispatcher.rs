//! Starts jobs as cores come free, and passes what they find to the reporters.

use std::collections::VecDeque;
use std::sync::mpsc::Receiver;

use anyhow::Result;

use super::nursery::Nursery;
use super::tally::Tally;
use super::{Context, Notice, external, job, verdict};
use crate::model::events::Event;
use crate::model::history::History;
use crate::model::host::Host;
use crate::model::plan::Plan;
use crate::model::results::{RunRecord, Status, TestResult};
use crate::model::settings::Clock;
use crate::model::test_case::HostId;
use crate::model::test_case::{LanguageId, TestCase};
use crate::report::Reporters;
use indexmap::IndexMap;

/// Engines that only wait still cost memory, and wake up for every frame.
const MOST_JOBS_PER_CORE: usize = 8;
/// Every result is kept for the reports.
const MOST_REPEATED_RESULTS: usize = 1_000_000;

/// The engines of a run, by host and clock.
pub struct Pool<'a> {
    pub(super) context: &'a Context<'a>,
    pub(super) notices: Receiver<Notice>,
    pub(super) nurseries: IndexMap<(HostId, Clock), Nursery<'a>>,
}

impl<'a> Pool<'a> {
    pub fn new(context: &'a Context<'a>, notices: Receiver<Notice>, hosts: &'a [Host]) -> Pool<'a> {
        let of_host = |host: &'a Host| {
            [Clock::Real, Clock::Fixed].map(|clock| ((host.id, clock), Nursery::new(context, host, clock)))
        };
        Pool { context, notices, nurseries: hosts.iter().flat_map(of_host).collect() }
    }

    /// Boots the hosts side by side, and returns the native tests.
    pub fn list(&self, mut on_event: impl FnMut(&Event) -> Result<()>) -> Result<Vec<&TestCase>> {
        let mut native: Vec<_> = self.nurseries.iter().collect();
        native.retain(|((_, clock), nursery)| {
            *clock == self.context.config.clock && nursery.host.id.language != LanguageId::GDSCRIPT
        });
        let context = self.context;
        let mut outcome = Ok(());
        std::thread::scope(|scope| {
            for &(_, nursery) in &native {
                scope.spawn(move || context.tell(Notice::JobEnded(0, nursery.list().map(drop))));
            }
            // The scripts' engine boots meanwhile. Whoever needs it later hears of a failure.
            let is_for_scripts = |((_, clock), nursery): &(&(HostId, Clock), &Nursery)| {
                *clock == context.config.clock && nursery.host.id.language == LanguageId::GDSCRIPT
            };
            if let Some((_, scripts)) = self.nurseries.iter().find(is_for_scripts)
                && !native.is_empty()
                && context.config.jobs != Some(1)
            {
                scope.spawn(|| scripts.list().map(drop));
            }
            let mut booting = native.len();
            while booting > 0 {
                match self.notices.recv().expect("the context holds a sender") {
                    Notice::Event(event) if outcome.is_ok() => outcome = on_event(&event),
                    Notice::JobEnded(..) => booting -= 1,
                    _ => {}
                }
            }
        });
        outcome?;
        let mut tests = Vec::new();
        for (_, nursery) in native {
            tests.extend(nursery.list()?);
        }
        Ok(tests)
    }
}

/// Runs the plan. The record holds whatever was found, even if the run then broke off with an error.
pub fn execute(pool: &Pool<'_>, plan: &Plan, history: &History, reporters: &mut Reporters) -> (RunRecord, Result<()>) {
    let context = pool.context;
    let per_round = plan.tests.len().max(plan.suites.len()).max(1);
    if plan.repeat > 1 && per_round.saturating_mul(plan.repeat) > MOST_REPEATED_RESULTS {
        let refusal = anyhow::anyhow!(
            "--repeat {} would give more than {MOST_REPEATED_RESULTS} results; use at most --repeat {}, or select fewer tests",
            plan.repeat,
            (MOST_REPEATED_RESULTS / per_round).max(1)
        );
        return (RunRecord::default(), Err(refusal));
    }
    let mut tally = Tally::new(context, reporters, plan.tests.len() * plan.repeat);
    for test in &plan.tests {
        if let Some(reason) = &test.skip {
            let skipped = TestResult { status: Status::Skipped, reason: reason.clone(), ..verdict::blank_result(test) };
            (0..plan.repeat).for_each(|_| tally.hear(Notice::Result(skipped.clone())));
        }
    }
    let jobs = plan.jobs(context.config, history);
    jobs.iter().for_each(|job| pool.nurseries[&(job.host, job.clock)].expect_job());

    std::thread::scope(|scope| {
        let mut waiting: VecDeque<usize> = (0..jobs.len()).collect();
        let mut running: Vec<usize> = Vec::new();
        while !running.is_empty() || !(waiting.is_empty() || context.is_stopping()) {
            while !waiting.is_empty() && !context.is_stopping() && has_room(context, running.len()) {
                let is_free = |next: &usize| {
                    running.iter().all(|&other| jobs[other].serial_groups.is_disjoint(&jobs[*next].serial_groups))
                };
                let Some(index) = waiting.iter().position(is_free).and_then(|at| waiting.remove(at)) else { break };
                let job = &jobs[index];
                let nursery = &pool.nurseries[&(job.host, job.clock)];
                let work = move || match job.language {
                    LanguageId::EXTERNAL => external::run(context, nursery.host, job),
                    _ => job::run(context, nursery, plan.selector, job),
                };
                scope.spawn(move || context.tell(Notice::JobEnded(index, catch_panic(work))));
                running.push(index);
            }
            tally.listen(&pool.notices, |ended| running.retain(|&index| index != ended));
        }

        let mut ending = 0;
        for nursery in pool.nurseries.values() {
            for worker in nursery.take_used() {
                let work =
                    move || job::shut_down(context, nursery.host, worker, "the suites that shared an engine", true);
                scope.spawn(move || context.tell(Notice::JobEnded(0, catch_panic(work))));
                ending += 1;
            }
        }
        while ending > 0 {
            tally.listen(&pool.notices, |_| ending -= 1);
        }
    });
    tally.into_record()
}

/// Otherwise the dispatcher would wait for that job for ever.
pub(super) fn catch_panic(work: impl FnOnce() -> Result<()>) -> Result<()> {
    std::panic::catch_unwind(std::panic::AssertUnwindSafe(work))
        .unwrap_or_else(|_| anyhow::bail!("gdextest has a bug; see above"))
}

fn has_room(context: &Context, running: usize) -> bool {
    static CORES: std::sync::LazyLock<usize> =
        std::sync::LazyLock::new(|| std::thread::available_parallelism().map_or(1, usize::from));
    match context.config.jobs {
        Some(jobs) => running < jobs,
        // One more than the cores, because an engine idles while it is cloned, waits for a command, or ends.
        None if running <= *CORES => true,
        None => running < *CORES * MOST_JOBS_PER_CORE && context.load.demand(running) < *CORES as f64 - 0.5,
    }
}
