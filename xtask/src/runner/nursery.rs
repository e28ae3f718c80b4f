//! Hands out pristine engines of one host: clones of a booted one where that is safe, otherwise fresh processes.

use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Mutex, OnceLock};

use anyhow::{Result, anyhow};

use super::boot::{self, Hello};
use super::cloning::PausedEngine;
use super::context::{Context, Notice};
use super::private_copy::{Copier, PrivateCopy};
use super::protocol::Command;
use super::running::{Running, home};
use super::worker::Worker;
use crate::model::events::Event;
use crate::model::host::Host;
use crate::model::settings::{Clock, DisplayMode};
use crate::model::test_case::TestCase;

pub struct Nursery<'a> {
    pub context: &'a Context<'a>,
    pub host: &'a Host,
    pub clock: Clock,
    first_boot: OnceLock<Result<FirstBoot<'a>, String>>,
    /// Fresh engines that have run nothing, and whether each has done its handshake.
    spares: Mutex<Vec<(Worker<'a>, bool)>>,
    /// Engines that suites without isolation have left for the next such suite.
    used: Mutex<Vec<Worker<'a>>>,
    engines_still_needed: AtomicUsize,
}

struct FirstBoot<'a> {
    hello: Hello,
    clones: Option<Clones<'a>>,
    /// Without clones, the next engine boots while the last one works.
    boots_ahead: bool,
}

/// Fields drop in order: the original is killed before the end of its pause would wake it.
struct Clones<'a> {
    _original: Mutex<Worker<'a>>,
    paused: PausedEngine,
    /// The original's res://, and what makes the clones' copies of it.
    _files: PrivateCopy<'a>,
    copier: Copier<'a>,
}

impl<'a> Nursery<'a> {
    pub fn new(context: &'a Context<'a>, host: &'a Host, clock: Clock) -> Nursery<'a> {
        Nursery {
            context,
            host,
            clock,
            first_boot: OnceLock::new(),
            spares: Mutex::default(),
            used: Mutex::default(),
            engines_still_needed: AtomicUsize::new(0),
        }
    }

    /// Boots the first engine, unless that has been done, and returns the tests that its provider lists.
    pub fn list(&self) -> Result<&[TestCase]> {
        Ok(&self.first_boot()?.hello.tests)
    }

    pub fn expect_job(&self) {
        self.engines_still_needed.fetch_add(1, Ordering::Relaxed);
    }

    pub fn pristine_engine(&self) -> Result<Worker<'a>> {
        let first_boot = self.first_boot()?;
        self.report_startup(&first_boot.hello);
        let count_down = |count: usize| Some(count.saturating_sub(1));
        let needed = self.engines_still_needed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, count_down);
        let Some(Clones { paused, copier, .. }) = &first_boot.clones else {
            return self.fresh_engine(first_boot.boots_ahead && needed > Ok(1));
        };
        Worker::start(self.context, |dir| Running::clone_from(self.context, dir, paused, copier)).or_else(|error| {
            self.explain_fresh_engines(&format!("{error:#}"));
            self.fresh_engine(false)
        })
    }

    /// An engine that other suites may have used.
    pub fn any_engine(&self) -> Result<Worker<'a>> {
        let used = self.used.lock().unwrap().pop();
        used.map_or_else(|| self.pristine_engine(), Ok)
    }

    pub fn give_back(&self, worker: Worker<'a>) {
        self.used.lock().unwrap().push(worker);
    }

    pub fn take_used(&self) -> Vec<Worker<'a>> {
        std::mem::take(&mut self.used.lock().unwrap())
    }

    fn fresh_engine(&self, boot_another: bool) -> Result<Worker<'a>> {
        let launch = || boot::launch(self.context, self.host, self.clock).map(|worker| (worker, false));
        let mut spares = self.spares.lock().unwrap();
        let (mut worker, has_shaken_hands) = spares.pop().map_or_else(launch, Ok)?;
        if boot_another && spares.is_empty() {
            spares.push(launch()?);
        }
        drop(spares);
        if !has_shaken_hands {
            self.report_startup(&boot::handshake(self.context, self.host, &mut worker)?);
        }
        Ok(worker)
    }

    fn report_startup(&self, hello: &Hello) {
        if hello.startup.is_red() {
            self.context.tell(Notice::Incident(hello.startup.clone()));
        }
    }

    fn explain_fresh_engines(&self, reason: &str) {
        self.context.say_once(Event::Note, format!("using fresh engines instead of clones: {reason}"));
    }

    fn first_boot(&self) -> Result<&FirstBoot<'a>> {
        let first_boot = self.first_boot.get_or_init(|| self.boot_first().map_err(|error| format!("{error:#}")));
        first_boot.as_ref().map_err(|message| anyhow!("{message}"))
    }

    fn boot_first(&self) -> Result<FirstBoot<'a>> {
        let context = self.context;
        let mut worker = boot::launch(context, self.host, self.clock)?;
        let hello = boot::handshake(context, self.host, &mut worker)?;
        // `-j 1` also means that no two engines compete for a port or a file.
        let mut boots_ahead = context.config.jobs != Some(1);
        if self.host.display == DisplayMode::Windowed {
            // A window that opens takes the focus from the one that is being tested.
            boots_ahead &= !super::display::is_at_hand();
            if context.config.snapshot && context.config.display_mode == DisplayMode::Windowed {
                self.explain_fresh_engines("clones cannot share a window");
            }
        } else if context.config.snapshot && context.support_manifest.is_some() {
            worker.send(&Command::Pause)?;
            let mut files = worker.engine.files.take().expect("the engine is not paused yet");
            files.keep_changes()?;
            match PausedEngine::connect(&worker.engine.dir, &home(&worker.engine.dir), &files.top) {
                Ok(paused) => {
                    worker.engine.slot.release();
                    let copier = files.copier_for(paused.booted_files());
                    let clones = Some(Clones { _original: Mutex::new(worker), paused, _files: files, copier });
                    return Ok(FirstBoot { hello, clones, boots_ahead });
                }
                Err(refusal) => {
                    worker.engine.files = Some(files);
                    boots_ahead &= !refusal.holds_resource;
                    self.explain_fresh_engines(&refusal.reason);
                }
            }
        } else if context.config.snapshot {
            self.explain_fresh_engines("this platform cannot clone an engine");
        }
        self.spares.lock().unwrap().push((worker, true));
        Ok(FirstBoot { hello, clones: None, boots_ahead })
    }
}
