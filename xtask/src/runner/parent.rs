//! An engine that is paused for good, so that others can be cloned from it.

use std::sync::Mutex;

use anyhow::Result;

use super::cloning::{PausedEngine, Refusal};
use super::context::Context;
use super::engine_process::{EngineProcess, home};
use super::preloading::find_loaded;
use super::private_copy::{Copier, PrivateCopy};
use super::protocol::Command;
use super::worker::Worker;

/// Fields drop in order: the engine is killed before the end of its pause would wake it.
pub struct Parent<'a> {
    _engine: Mutex<Worker<'a>>,
    paused: PausedEngine,
    /// Its res://, and what makes the clones' copies of it.
    _files: PrivateCopy<'a>,
    copier: Copier<'a>,
}

pub enum Pause<'a> {
    Done(Box<Parent<'a>>),
    /// The engine carries on.
    Refused(Box<Worker<'a>>, Refusal),
}

impl<'a> Parent<'a> {
    pub fn pause(context: &'a Context<'a>, mut worker: Worker<'a>) -> Result<Pause<'a>> {
        let suites = &context.editable_suites;
        if !suites.is_empty() {
            let loaded = find_loaded(context, suites.clone(), &mut worker)?;
            context.loaded_suites.lock().unwrap().extend(loaded.into_iter().map(|index| suites[index].to_owned()));
        }
        worker.send(&Command::Pause)?;
        let mut files = worker.engine.files.take().expect("the engine is not paused yet");
        files.keep_changes()?;
        match PausedEngine::connect(&worker.engine.dir, &home(&worker.engine.dir), &files.top) {
            Ok(paused) => {
                worker.engine.slot.release();
                let copier = files.copier_for(paused.booted_files());
                Ok(Pause::Done(Box::new(Parent { _engine: Mutex::new(worker), paused, _files: files, copier })))
            }
            Err(refusal) => {
                worker.engine.files = Some(files);
                Ok(Pause::Refused(Box::new(worker), refusal))
            }
        }
    }

    pub fn clone_engine(&self, context: &'a Context<'a>) -> Result<Worker<'a>> {
        Worker::start(context, |dir| EngineProcess::clone_from(context, dir, &self.paused, &self.copier))
    }
}
