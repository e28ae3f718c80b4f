//! Has engines load what several suites share, so that it is compiled once. `model::preloading` decides what that is.

use std::sync::Arc;
use std::time::Instant;

use anyhow::{Result, bail};
use fixedbitset::FixedBitSet;

use super::context::Context;
use super::protocol::{Command, WorkerEvent};
use super::worker::Worker;
use crate::model::facts::Fact;
use crate::model::preloading::{Effect, FileId, Graph, Preload, Rules};
use crate::model::test_case::TestCase;

/// Each attempt finds more of the files that cannot be loaded.
const MOST_ATTEMPTS: usize = 3;

/// What the suites of a run reach, and the number of engines that each suite will get.
pub struct SuiteGraph {
    pub graph: Arc<Graph>,
    pub suites: Vec<(FileId, usize)>,
}

impl SuiteGraph {
    /// `booted` tells which of the graph's first files the boot has loaded. `find` gets the paths of any others, and
    /// calls [`find_loaded`].
    pub fn rules(&self, mut booted: FixedBitSet, find: impl FnOnce(Vec<&str>) -> Result<Vec<usize>>) -> Result<Rules> {
        let (files, known) = (&self.graph.files, booted.len());
        if files.len() > known {
            booted.grow(files.len());
            let loaded = find(files[known..].iter().map(|file| file.path.as_str()).collect())?;
            booted.extend(loaded.into_iter().map(|index| known + index));
        }
        Ok(Rules::new(self.graph.clone(), &self.suites, booted))
    }
}

/// An engine from `start` that has loaded `preload`, without the files that raise errors: those must fail the
/// suites that use them. None if that cannot be had.
pub fn load<'a>(
    context: &Context,
    rules: &Rules,
    preload: &Preload,
    start: impl Fn() -> Result<Worker<'a>>,
) -> Result<Option<Worker<'a>>> {
    let mut preload = preload.clone();
    for _ in 0..MOST_ATTEMPTS {
        let mut worker = start()?;
        let Some(broken) = try_to_load(context, rules, &preload, &mut worker)? else { return Ok(None) };
        if broken.is_clear() {
            return Ok(Some(worker));
        }
        let reach = |file: FileId| rules.graph.closure(file, &rules.booted, |_| true);
        let is_sound = |file: &FileId| !broken[*file] && reach(*file).is_disjoint(&broken);
        let runs_code = |file: FileId| rules.graph.files[file].effect == Effect::RunsCode;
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
pub fn try_to_load(
    context: &Context,
    rules: &Rules,
    preload: &Preload,
    worker: &mut Worker,
) -> Result<Option<FixedBitSet>> {
    let path = |file: FileId| rules.graph.files[file].path.as_str();
    // The engine also looks at the static variables of the scripts that come with those files.
    let mut loaded = rules.booted.clone();
    preload.files.iter().for_each(|&file| loaded |= rules.graph.closure(file, &loaded, |need| need.is_certain));
    let others = loaded.difference(&rules.booted).filter(|&file| rules.graph.files[file].is_script());
    let paths = preload.files.iter().copied().chain(others).map(path).collect();
    worker.send(&Command::Preload { paths, parsed: preload.parsed.iter().copied().map(path).collect() })?;
    let (bell, failed) = match worker.next(Instant::now() + context.timeout(&TestCase::default()))? {
        Ok(WorkerEvent::Preloaded { bell, broken }) => (bell, broken),
        Ok(event) => bail!("the worker answered `preload` with {event:?}"),
        Err(_) => return Ok(None),
    };
    let mut broken = rules.graph.no_files();
    broken.extend(failed.iter().filter_map(|path| rules.graph.find(path)));
    for fact in worker.take_step(bell).facts {
        match fact {
            Fact::Error(error) if !error.warning && !failed.is_empty() => broken.extend(rules.graph.find(&error.file)),
            Fact::Error(_) => {}
            _ => return Ok(None),
        }
    }
    Ok(Some(broken))
}

/// The indexes of those `paths` that the engine has loaded.
pub fn find_loaded(context: &Context, paths: Vec<&str>, worker: &mut Worker) -> Result<Vec<usize>> {
    worker.send(&Command::FindLoaded { paths })?;
    match worker.next(Instant::now() + context.boot_timeout())? {
        Ok(WorkerEvent::Found { indexes }) => Ok(indexes),
        _ => bail!("the worker did not say what it has loaded"),
    }
}
