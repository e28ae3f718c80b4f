//! Has engines load what several suites share, so that it is compiled once. `model::preloading` decides what that is.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use fixedbitset::FixedBitSet;

use super::context::Context;
use super::protocol::{Command, WorkerEvent};
use super::worker::Worker;
use crate::model::facts::Fact;
use crate::model::preloading::{Effect, FileId, Graph, Preload, Preloads};
use crate::model::test_case::TestCase;

/// Each attempt finds more of the files that cannot be loaded.
const MOST_ATTEMPTS: usize = 3;

#[derive(Default)]
pub struct Preloader {
    pub graph: Arc<Graph>,
    pub booted: FixedBitSet,
    pub preloads: Preloads,
}

impl Preloader {
    /// Plans for `suites`, each with its number of engines. `graph` has all files of the last one, under the same ids.
    /// `start` gives an engine that has run nothing.
    pub fn plan<'a>(
        &mut self,
        context: &Context,
        graph: Arc<Graph>,
        suites: &[(FileId, usize)],
        start: impl FnOnce() -> Result<Worker<'a>>,
    ) -> Result<()> {
        self.preloads.of_suite.clear();
        let known = self.booted.len();
        if graph.files.len() > known {
            let paths = graph.files[known..].iter().map(|file| file.path.as_str()).collect();
            let loaded = find_loaded(context, paths, &mut start()?)?;
            self.booted.grow(graph.files.len());
            self.booted.extend(loaded.into_iter().map(|index| known + index));
        }
        self.preloads.plan(&graph, suites, &self.booted);
        self.graph = graph;
        Ok(())
    }

    /// An engine from `start` that has loaded `preload`, without the files that raise errors: those must fail the
    /// suites that use them. None if that cannot be had.
    pub fn load<'a>(
        &self,
        context: &Context,
        preload: &Preload,
        start: impl Fn() -> Result<Worker<'a>>,
    ) -> Result<Option<Worker<'a>>> {
        let mut preload = preload.clone();
        for _ in 0..MOST_ATTEMPTS {
            let mut worker = start()?;
            let Some(broken) = self.try_to_load(context, &preload, &mut worker)? else { return Ok(None) };
            if broken.is_clear() {
                return Ok(Some(worker));
            }
            let reach = |file: FileId| self.graph.closure(file, &self.booted, |_| true);
            let is_sound = |file: &FileId| !broken[*file] && reach(*file).is_disjoint(&broken);
            let runs_code = |file: FileId| self.graph.files[file].effect == Effect::RunsCode;
            // Without such a file, the code of the others would run out of turn.
            if preload.files.iter().any(|file| !is_sound(file) && reach(*file).ones().any(runs_code)) {
                return Ok(None);
            }
            preload.files.retain(is_sound);
            preload.parsed.retain(is_sound);
        }
        Ok(None)
    }

    /// The files that raised errors. None if the engine is lost.
    fn try_to_load(&self, context: &Context, preload: &Preload, worker: &mut Worker) -> Result<Option<FixedBitSet>> {
        let path = |file: FileId| self.graph.files[file].path.as_str();
        // The engine also looks at the static variables of the scripts that come with those files.
        let mut loaded = self.booted.clone();
        preload.files.iter().for_each(|&file| loaded |= self.graph.closure(file, &loaded, |need| need.is_certain));
        let others = loaded.difference(&self.booted).filter(|&file| self.graph.files[file].is_script());
        let paths = preload.files.iter().copied().chain(others).map(path).collect();
        worker.send(&Command::Preload { paths, parsed: preload.parsed.iter().copied().map(path).collect() })?;
        let (bell, failed) = match worker.next(Instant::now() + context.timeout(&TestCase::default()))? {
            Ok(WorkerEvent::Preloaded { bell, broken }) => (bell, broken),
            Ok(event) => bail!("the worker answered `preload` with {event:?}"),
            Err(_) => return Ok(None),
        };
        let mut broken = self.graph.no_files();
        broken.extend(failed.iter().filter_map(|path| self.graph.find(path)));
        for fact in worker.take_step(bell).facts {
            match fact {
                Fact::Error(error) if !error.warning && !failed.is_empty() => {
                    broken.extend(self.graph.find(&error.file))
                }
                Fact::Error(_) => {}
                _ => return Ok(None),
            }
        }
        Ok(Some(broken))
    }
}

/// The indexes of those `paths` that the engine has loaded.
pub fn find_loaded(context: &Context, paths: Vec<&str>, worker: &mut Worker) -> Result<Vec<usize>> {
    worker.send(&Command::FindLoaded { paths })?;
    match worker.next(Instant::now() + context.boot_timeout())? {
        Ok(WorkerEvent::Found { indexes }) => Ok(indexes),
        _ => bail!("the worker did not say what it has loaded"),
    }
}
