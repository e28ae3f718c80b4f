//! Where engines cannot be cloned, one runs a further suite if a check shows that the last left it as it found it.
//!
//! The engine checks its own objects, in `src/addon/reuse/`. This side checks its files, and that its scripts do nothing
//! which neither can see.

use std::collections::HashMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};
use std::time::Instant;

use anyhow::{Result, bail};

use super::context::Context;
use super::engine_process::home;
use super::preloading::{self, SuiteGraph};
use super::protocol::{Command, WorkerEvent};
use super::remembered::{Files, Remembered};
use super::worker::Worker;
use crate::host::disk::stamps_below;
use crate::host::godot::syntax::read_source;
use crate::host::preloading::unseen;
use crate::host::process::cores;
use crate::model::events::Event;
use crate::model::host::Host;
use crate::model::paths::file_of;
use crate::model::preloading::{FileId, Preload, Rules};
use crate::model::settings::{DisplayMode, HostMode};

/// After this many engines in a row that failed the check, checking only costs time.
const MOST_MISSES: usize = 6;

pub struct Reuse<'a> {
    context: &'a Context<'a>,
    host: &'a Host,
    rules: OnceLock<Option<Rules>>,
    idle: Mutex<Vec<Worker<'a>>>,
    misses: AtomicUsize,
    /// For each script that has been read, what it does that the check cannot see.
    unseen_uses: Mutex<HashMap<String, Option<String>>>,
}

/// Why an engine cannot be used again.
type Objection = Option<String>;

impl<'a> Reuse<'a> {
    pub fn new(context: &'a Context<'a>, host: &'a Host) -> Reuse<'a> {
        let (rules, idle, misses, unseen_uses) = Default::default();
        Reuse { context, host, rules, idle, misses, unseen_uses }
    }

    /// Native state cannot be seen, nor can that of a window, the editor, counters or a seeded sequence.
    fn is_possible(&self) -> bool {
        let (context, host) = (self.context, self.host);
        let is_plain = host.mode == HostMode::Runtime && host.display == DisplayMode::Headless;
        let is_ours =
            host.extensions.is_empty() && host.provider.observers.is_empty() && host.provider.harness.is_none();
        let is_wanted = context.config.snapshot && context.config.seed.is_none() && context.debugger.is_none();
        is_plain && is_ours && is_wanted && self.misses.load(Ordering::Relaxed) < MOST_MISSES
    }

    /// Has a fresh engine load what `suite` needs and remember its state. None if that has spoilt it.
    pub fn adopt(&self, mut worker: Worker<'a>, suite_graph: &SuiteGraph, suite: &str) -> Result<Option<Worker<'a>>> {
        if !self.is_possible() {
            return Ok(Some(worker));
        }
        let find = |paths: Vec<&str>| preloading::find_loaded(self.context, paths, &mut worker);
        let Some(rules) = self.rules.get_or_init(|| suite_graph.rules(Default::default(), find).ok()) else {
            return Ok(None);
        };
        let Some(files) = rules.further_files(suite, &[]) else { return Ok(Some(worker)) };
        worker.remembered = Some(Remembered::default());
        self.load_and_remember(worker, rules, files)
    }

    /// An engine that other suites have used, and that `suite` cannot tell from a fresh one.
    pub fn take(&self, suite: &str) -> Result<Option<Worker<'a>>> {
        let Some(Some(rules)) = self.rules.get() else { return Ok(None) };
        let mut idle = self.idle.lock().unwrap();
        let files_for = |worker: &Worker| rules.further_files(suite, &worker.remembered.as_ref()?.loaded);
        let Some((index, files)) = idle.iter().enumerate().find_map(|(index, it)| Some((index, files_for(it)?))) else {
            return Ok(None);
        };
        let worker = idle.remove(index);
        drop(idle);
        if files.is_empty() { Ok(Some(worker)) } else { self.load_and_remember(worker, rules, files) }
    }

    /// Keeps an engine whose suite is over, if it passes the check. Returns an engine that has to be shut down.
    pub fn keep(&self, mut worker: Worker<'a>) -> Result<Option<Worker<'a>>> {
        let Some(before) = worker.remembered.as_mut().map(|remembered| std::mem::take(&mut remembered.files)) else {
            return Ok(Some(worker));
        };
        let mut objection = self.ask(&mut worker, &Command::Compare)?;
        let (now, is_copy_changed) = (stamps(&worker), worker.engine.files.as_ref().is_some_and(|it| it.has_changed()));
        if now != before || is_copy_changed {
            objection.get_or_insert("it changed a file".into());
        } else if worker.has_facts() {
            objection.get_or_insert("something went on after its end".into());
        }
        if let Some(objection) = objection {
            self.miss(&format!("a suite could not hand its engine on: {objection}"));
            return Ok(Some(worker));
        }
        self.misses.store(0, Ordering::Relaxed);
        if let Some(remembered) = &mut worker.remembered {
            remembered.files = now;
        }
        let mut idle = self.idle.lock().unwrap();
        idle.push(worker);
        Ok(if idle.len() > 2 * cores() { Some(idle.remove(0)) } else { None })
    }

    pub fn take_idle(&self) -> Vec<Worker<'a>> {
        std::mem::take(&mut self.idle.lock().unwrap())
    }

    fn load_and_remember(
        &self,
        mut worker: Worker<'a>,
        rules: &Rules,
        files: Vec<FileId>,
    ) -> Result<Option<Worker<'a>>> {
        let mut objection = None;
        if worker.remembered.as_ref().is_some_and(|remembered| !remembered.has_begun) {
            objection = self.ask(&mut worker, &Command::Remember)?;
        }
        if objection.is_none() && !files.is_empty() {
            let preload = Preload { files, ..Preload::default() };
            let broken = preloading::try_to_load(self.context, rules, &preload, &mut worker)?;
            // Its errors have to fail the suite, so the suite must load it itself.
            if !broken.is_some_and(|broken| broken.is_clear()) {
                self.miss("a script that the suites need does not load");
                return Ok(None);
            }
            if let Some(remembered) = &mut worker.remembered {
                remembered.loaded.extend(&preload.files);
            }
            objection = self.ask(&mut worker, &Command::Remember)?;
        }
        if let Some(objection) = objection {
            self.miss(&objection);
            worker.remembered = None;
        }
        // Only reading the engine's state can have raised these.
        worker.take_facts();
        let files = stamps(&worker);
        if let Some(remembered) = &mut worker.remembered {
            remembered.files = files;
        }
        Ok(worker.engine.death().is_none().then_some(worker))
    }

    fn ask(&self, worker: &mut Worker, command: &Command) -> Result<Objection> {
        worker.send(command)?;
        let (objection, scripts, singletons) = match worker.next(Instant::now() + self.context.boot_timeout())? {
            Ok(WorkerEvent::Checked { bell, objection, scripts, singletons }) => {
                worker.engine.take_output(bell);
                (objection, scripts, singletons)
            }
            Ok(event) => bail!("the worker answered {command:?} with {event:?}"),
            Err(_) => {
                worker.engine.end();
                return Ok(Some("the engine ended during the check".into()));
            }
        };
        if !objection.is_empty() {
            return Ok(Some(objection));
        }
        let (Some(remembered), Some(Some(rules))) = (&mut worker.remembered, self.rules.get()) else { return Ok(None) };
        if remembered.has_engine_error {
            return Ok(Some("the engine raised an error".into()));
        }
        let is_of_boot = !std::mem::replace(&mut remembered.has_begun, true);
        if matches!(command, Command::Compare) {
            remembered.loaded.extend(scripts.iter().filter_map(|script| rules.graph.find(script)));
        }
        Ok(scripts.iter().find_map(|script| self.unseen_use(script, &singletons, is_of_boot)))
    }

    fn unseen_use(&self, script: &str, singletons: &[String], is_of_boot: bool) -> Objection {
        let read = || match read_source(&self.host.project_dir.join(file_of(script))) {
            Ok(source) => unseen::first_use(&source, singletons, is_of_boot)
                .map(|what| format!("{script} uses {what}, whose effects cannot be checked")),
            Err(_) => Some(format!("{script} is in no file of its own")),
        };
        self.unseen_uses.lock().unwrap().entry(script.into()).or_insert_with(read).clone()
    }

    fn miss(&self, reason: &str) {
        if self.misses.fetch_add(1, Ordering::Relaxed) + 1 == MOST_MISSES {
            self.context.say_once(Event::Note, format!("each suite gets a fresh engine from here on; {reason}"));
        }
    }
}

fn stamps(worker: &Worker) -> Files {
    let project = worker.engine.files.as_ref().map(|files| files.stamps()).unwrap_or_default();
    Files { home: stamps_below(&home(&worker.engine.dir)), project }
}
