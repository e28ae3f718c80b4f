//! Runs a plan quietly, one job at a time, to learn only whether something fails.

use anyhow::Result;

use super::dispatcher::catch_panic;
use super::{Notice, Pool, job};
use crate::model::history::History;
use crate::model::plan::{Job, Plan};
use crate::model::results::TestResult;

impl Pool<'_> {
    /// Boots every engine that `plan` would clone.
    pub fn boot(&self, plan: &Plan) -> Result<()> {
        let jobs = plan.jobs(self.context.config, &History::default());
        jobs.iter().try_for_each(|job| self.nurseries[&(job.host, job.clock)].list().map(drop))
    }

    pub fn first_failure(&self, plan: &Plan) -> Result<Option<TestResult>> {
        let context = self.context;
        context.resume();
        let mut failure = None;
        for job in plan.jobs(context.config, &History::default()) {
            let job = &Job { tears_down: false, ..job };
            let nursery = &self.nurseries[&(job.host, job.clock)];
            let work = move || job::run(context, nursery, plan.selector, job);
            std::thread::scope(|scope| {
                scope.spawn(move || context.tell(Notice::JobEnded(0, catch_panic(work))));
                loop {
                    match self.notices.recv().expect("the context holds a sender") {
                        Notice::Result(result) | Notice::Incident(result) | Notice::ShutdownFailed(result)
                            if result.is_red() =>
                        {
                            context.stop();
                            failure.get_or_insert(result);
                        }
                        Notice::JobEnded(_, outcome) => return outcome,
                        _ => {}
                    }
                }
            })?;
            if failure.is_some() {
                break;
            }
        }
        Ok(failure)
    }
}
