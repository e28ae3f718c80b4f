//! Starts jobs as cores come free, and passes on what they find.

use std::collections::VecDeque;

use anyhow::{Result, ensure};

use super::context::{Context, Notice};
use super::pool::Pool;
use super::tally::{Sink, Tally};
use super::{external, job};
use crate::host::process::cores;
use crate::model::history::History;
use crate::model::plan::{Job, Plan};
use crate::model::results::{RunRecord, Status, TestResult};
use crate::model::test_case::LanguageId;
use crate::model::verdict;

/// Engines that only wait still cost memory, and wake up for every frame.
const MOST_JOBS_PER_CORE: usize = 8;
/// Every result is kept for the reports.
const MOST_REPEATED_RESULTS: usize = 1_000_000;

/// Runs the plan. The record holds whatever was found, even if the run then broke off with an error.
pub fn execute(pool: &Pool, plan: &Plan, history: &History, sink: Sink) -> (RunRecord, Result<()>) {
    let mut tally = Tally::new(pool.context, sink);
    let ran = start(plan, &mut tally).and_then(|()| run_jobs(pool, plan, history, &mut tally));
    let ended = shut_down_shared_engines(pool, &mut tally);
    let (record, concluded) = tally.into_record();
    (record, ran.and(ended).and(concluded))
}

/// Announces the run, and the results of the tests that are skipped without an engine.
fn start(plan: &Plan, tally: &mut Tally) -> Result<()> {
    let per_round = plan.tests.len().max(plan.suites.len()).max(1);
    ensure!(
        plan.repeat <= 1 || per_round.saturating_mul(plan.repeat) <= MOST_REPEATED_RESULTS,
        "--repeat {} would give more than {MOST_REPEATED_RESULTS} results; use at most --repeat {}, or select fewer tests",
        plan.repeat,
        (MOST_REPEATED_RESULTS / per_round).max(1)
    );
    tally.start(plan.tests.len() * plan.repeat)?;
    for test in &plan.tests {
        if let Some(reason) = &test.skip {
            let skipped = TestResult { status: Status::Skipped, reason: reason.clone(), ..verdict::blank_result(test) };
            (0..plan.repeat).try_for_each(|_| tally.hear(Notice::Result(skipped.clone())))?;
        }
    }
    Ok(())
}

fn run_jobs(pool: &Pool, plan: &Plan, history: &History, tally: &mut Tally) -> Result<()> {
    let context = pool.context;
    let mut jobs = plan.jobs(context.config, history);
    for job in &mut jobs {
        job.serial_groups.extend(super::display::serial_group(pool.nursery(job).host));
    }
    jobs.iter().for_each(|job| pool.nursery(job).expect_job(job));
    let mut waiting: VecDeque<(usize, &Job)> = jobs.iter().enumerate().collect();
    pool.supervise(
        |running| {
            if waiting.is_empty() || context.is_stopping() || !has_room(context, running.len()) {
                return None;
            }
            let is_free = |job: &Job| running.iter().all(|&other| job.may_run_beside(&jobs[other]));
            let (number, job) = waiting.remove(waiting.iter().position(|(_, job)| is_free(job))?)?;
            Some((number, (job, pool.nursery(job))))
        },
        |(job, nursery)| match job.tests.first() {
            Some(test) if test.language == LanguageId::EXTERNAL => external::run(context, nursery.host, job),
            _ => job::run(context, nursery, plan.selector, job),
        },
        |notice| tally.hear(notice),
    )
}

fn shut_down_shared_engines(pool: &Pool, tally: &mut Tally) -> Result<()> {
    let used = pool.nurseries.values().flat_map(|it| it.take_used().into_iter().map(move |worker| (it, worker)));
    let mut used = used.enumerate();
    pool.supervise(
        |_| used.next(),
        |(nursery, worker)| job::shut_down(nursery, worker, "the suites that shared an engine", true),
        |notice| tally.hear(notice),
    )
}

fn has_room(context: &Context, running: usize) -> bool {
    match context.config.jobs {
        Some(jobs) => running < jobs,
        // One more than the cores, because an engine idles while it is cloned, waits for a command, or ends.
        None if running <= cores() => true,
        None => running < cores() * MOST_JOBS_PER_CORE && context.load.demand(running) < cores() as f64 - 0.5,
    }
}
