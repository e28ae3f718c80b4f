//! Tries a job in an engine that other suites have used. Only a green outcome counts, so its results are held back.

use anyhow::Result;

use super::{EngineState, JobRun};
use crate::model::verdict;
use crate::runner::context::Notice;
use crate::runner::nursery::Nursery;
use crate::runner::worker::Worker;

impl JobRun<'_> {
    /// False if the job has to start again in a fresh engine.
    pub(super) fn try_in<'a>(mut self, nursery: &Nursery<'a>, mut worker: Worker<'a>) -> Result<bool> {
        self.held = Some(Default::default());
        let is_sound = self.use_engine(&mut worker)? == EngineState::Sound;
        if !is_sound || self.has_lost_trial() || !self.queue.is_empty() || !self.retries.is_empty() {
            return Ok(false);
        }
        self.confirm();
        self.held.take().into_iter().flat_map(|held| held.into_inner()).for_each(|notice| self.context.tell(notice));
        self.finish_with(nursery, worker).map(|()| true)
    }

    pub(super) fn tell(&self, notice: Notice) {
        match &self.held {
            Some(held) => held.borrow_mut().push(notice),
            None => self.context.tell(notice),
        }
    }

    pub(super) fn has_lost_trial(&self) -> bool {
        let Some(held) = &self.held else { return false };
        let is_red = |notice: &Notice| match notice {
            Notice::Result(result) => result.is_red() || verdict::is_denied(&self.context.config.deny, result),
            other => matches!(other, Notice::Incident(_)),
        };
        held.borrow().iter().any(is_red)
    }
}
