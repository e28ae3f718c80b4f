//! Brings steps up to date on all cores.

use std::collections::HashSet;
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow};
use camino::Utf8PathBuf;

use super::staleness::{self, Record};
use super::{Step, compile};
use crate::host::disk::{self, create_parent};
use crate::host::process::cores;
use crate::host::stamp;
use crate::languages::cpp::context::Context;
use crate::model::digest::Digest;

pub struct Object {
    pub name: String,
    pub path: Utf8PathBuf,
    pub digest: Digest,
    pub is_shared: bool,
    /// The classes in namespace `godot` whose symbols it lacks.
    pub wanted_classes: Vec<String>,
}

/// The precompiled header, ready for use.
pub struct Header {
    pub source: Utf8PathBuf,
    pub record: Record,
    pub signature: Digest,
}

/// A precompiled header, which the first step that needs it brings up to date.
pub struct LazyHeader {
    pub step: Step,
    pub ready: OnceLock<Result<Header>>,
}

pub struct Scheduler<'a> {
    context: &'a Context<'a>,
    has_filled_the_shared_cache: AtomicBool,
}

impl<'a> Scheduler<'a> {
    pub fn new(context: &'a Context) -> Scheduler<'a> {
        Scheduler { context, has_filled_the_shared_cache: false.into() }
    }

    pub fn has_filled_the_shared_cache(&self) -> bool {
        self.has_filled_the_shared_cache.load(Ordering::Relaxed)
    }

    /// The objects, in the order of `steps`. After a failure no further step starts.
    pub fn run(&self, steps: Vec<Step>) -> Result<Vec<Object>> {
        let mut queue: Vec<_> = steps.iter().enumerate().collect();
        // One user of each header goes first. Steps that need none keep the other cores busy meanwhile.
        let mut started = HashSet::new();
        queue.sort_by_cached_key(|(_, step)| match &step.header {
            Some(header) if started.insert(&header.step.output) => 0,
            None => 1,
            Some(_) => 2,
        });
        let (next, results) = (AtomicUsize::new(0), Mutex::new(Vec::new()));
        let work = || {
            while let Some((index, step)) = queue.get(next.fetch_add(1, Ordering::Relaxed)) {
                let result = self.object(step);
                if result.is_err() {
                    next.store(queue.len(), Ordering::Relaxed);
                }
                results.lock().unwrap().push((*index, result));
            }
        };
        std::thread::scope(|scope| (0..cores().min(queue.len())).for_each(|_| _ = scope.spawn(work)));
        let mut results = results.into_inner().unwrap();
        results.sort_by_key(|(index, _)| *index);
        results.into_iter().map(|(_, result)| result).collect()
    }

    fn object(&self, step: &Step) -> Result<Object> {
        let header = step.header.as_deref().map(|header| self.header(header)).transpose()?;
        let Record { output, wanted_classes, .. } = self.update(step, header)?;
        let (name, path) = (step.name.clone(), step.output.clone());
        Ok(Object { name, path, digest: output, is_shared: step.is_shared, wanted_classes })
    }

    fn header<'h>(&self, header: &'h LazyHeader) -> Result<&'h Header> {
        let ready = header.ready.get_or_init(|| {
            let record = self.update(&header.step, None)?;
            Ok(Header { source: header.step.source.clone(), signature: record.signature(), record })
        });
        ready.as_ref().map_err(|error| anyhow!("{error:#}"))
    }

    fn update(&self, step: &Step, header: Option<&Header>) -> Result<Record> {
        let context = self.context;
        // Another checkout may be compiling the same step.
        let _lock = if step.is_shared { Some(disk::lock(&step.output.with_extension("lock"))?) } else { None };
        let reason = match staleness::check(context, step, header) {
            Ok(record) => return Ok(record),
            Err(reason) => reason,
        };
        context.announce("compiling C++", format_args!("compile {}", step.name), &reason);
        // The compiler of a killed build may still be writing, so each one gets a directory of its own.
        let dir = create_parent(&step.output)?;
        let scratch = if step.is_shared { tempfile::tempdir_in(dir)? } else { context.scratch()? };
        let start = stamp::now(scratch.path())?;
        let inputs = compile::compile(context.root(), step, header, scratch.path().try_into()?)?;
        self.has_filled_the_shared_cache.fetch_or(step.is_shared, Ordering::Relaxed);
        staleness::record(context, step, header, inputs, start)
    }
}
