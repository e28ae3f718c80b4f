//! Hands out pristine engines of one host: clones of a booted one where that is safe, otherwise fresh processes.

use std::collections::BTreeMap;
use std::sync::atomic::{AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, OnceLock};

use anyhow::{Result, anyhow};

use super::boot::{self, Hello};
use super::context::{Context, Notice};
use super::family::Family;
use super::parent::{Parent, Pause};
use super::preloading::SuiteGraph;
use super::reuse::Reuse;
use super::worker::Worker;
use crate::host::preloading::Reader;
use crate::model::events::Event;
use crate::model::host::Host;
use crate::model::plan::Job;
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
    /// How many pristine engines each script will be opened in. Sorted, so that the order of the jobs changes no plan.
    expected_suites: Mutex<BTreeMap<String, usize>>,
    reader: Mutex<Reader>,
    suite_graph: OnceLock<Option<SuiteGraph>>,
    reuse: Reuse<'a>,
    /// An earlier round of `--watch` has used this nursery.
    pub is_kept: bool,
}

struct FirstBoot<'a> {
    hello: Hello,
    clones: Option<Family<'a>>,
    /// Without clones, the next engine boots while the last one works.
    boots_ahead: bool,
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
            expected_suites: Mutex::default(),
            reader: Mutex::default(),
            suite_graph: OnceLock::new(),
            reuse: Reuse::new(context, host),
            is_kept: false,
        }
    }

    /// Boots the first engine, unless that has been done, and returns the tests that its provider lists.
    pub fn list(&self) -> Result<&[TestCase]> {
        Ok(&self.first_boot()?.hello.tests)
    }

    /// Call for each job before the first one starts.
    pub fn expect_job(&self, job: &Job) {
        self.engines_still_needed.fetch_add(1, Ordering::Relaxed);
        if !job.shares_engine && job.suite.starts_with("res://") {
            *self.expected_suites.lock().unwrap().entry(job.suite.into()).or_default() += 1;
        }
    }

    /// Boots the engine that `suite` is cloned from, and has it load what it shares with others.
    pub fn prepare(&self, suite: &str) -> Result<Option<&Parent<'a>>> {
        // One thread reads the project while another boots the engine.
        let suite_graph = std::thread::scope(|scope| {
            if self.first_boot.get().is_none() {
                scope.spawn(|| self.first_boot().is_ok());
            }
            self.suite_graph.get_or_init(|| self.read_suite_graph())
        });
        let Some(family) = &self.first_boot()?.clones else { return Ok(None) };
        if let Some(suite_graph) = suite_graph {
            family.plan_once(self.context, suite_graph);
        }
        Ok(Some(family.parent_of(self.context, suite)))
    }

    /// None if no two engines have anything to share.
    fn read_suite_graph(&self) -> Option<SuiteGraph> {
        let expected = self.expected_suites.lock().unwrap();
        let (suites, mut engines): (Vec<&str>, Vec<usize>) = expected.iter().map(|(it, count)| (&**it, count)).unzip();
        // A suite that runs alone in a watch is the one being worked on, so it will run again.
        if engines == [1] && !self.context.editable_suites.is_empty() {
            engines = vec![2];
        }
        if !self.context.config.snapshot || engines.iter().sum::<usize>() < 2 {
            return None;
        }
        let (graph, ids) = self.reader.lock().unwrap().read(&self.host.project_dir, &self.host.names, &suites);
        Some(SuiteGraph { graph: Arc::new(graph), suites: ids.into_iter().zip(engines).collect() })
    }

    pub fn has_paused_engine(&self) -> bool {
        matches!(self.first_boot.get(), Some(Ok(FirstBoot { clones: Some(_), .. })))
    }

    pub fn end_round(&mut self) {
        (self.spares, self.used, self.engines_still_needed, self.expected_suites, self.suite_graph) =
            Default::default();
        (self.reuse, self.is_kept) = (Reuse::new(self.context, self.host), true);
        match self.first_boot.get_mut() {
            Some(Ok(FirstBoot { clones: Some(family), .. })) => family.end_round(),
            _ => self.first_boot = OnceLock::new(),
        }
    }

    pub fn note_edits(&mut self, suites: &[String]) {
        self.reader.get_mut().unwrap().note_edits(suites);
    }

    pub fn pristine_engine(&self, suite: &str) -> Result<Worker<'a>> {
        let parent = self.prepare(suite)?;
        let first_boot = self.first_boot()?;
        self.report_startup(&first_boot.hello);
        let is_another_needed = self.count_down() > 1;
        let Some(parent) = parent else {
            let fresh = || self.fresh_engine(first_boot.boots_ahead && is_another_needed);
            let Some(Some(suite_graph)) = self.suite_graph.get().filter(|_| is_another_needed) else { return fresh() };
            return self.reuse.adopt(fresh()?, suite_graph, suite)?.map_or_else(fresh, Ok);
        };
        parent.clone_engine(self.context).or_else(|error| {
            self.explain_fresh_engines(&format!("{error:#}"));
            self.fresh_engine(false)
        })
    }

    /// An engine that other suites have left as they found it.
    pub fn checked_engine(&self, suite: &str) -> Result<Option<Worker<'a>>> {
        Ok(self.reuse.take(suite)?.inspect(|_| _ = self.count_down()))
    }

    /// Takes an engine whose suite has passed. Returns one that has to be shut down.
    pub fn keep_if_unchanged(&self, worker: Worker<'a>) -> Result<Option<Worker<'a>>> {
        if self.engines_still_needed.load(Ordering::Relaxed) == 0 { Ok(Some(worker)) } else { self.reuse.keep(worker) }
    }

    /// How many engines were still needed, with the one that is being taken.
    fn count_down(&self) -> usize {
        let less = |count: usize| Some(count.saturating_sub(1));
        self.engines_still_needed.fetch_update(Ordering::Relaxed, Ordering::Relaxed, less).unwrap_or(0)
    }

    /// An engine that other suites may have used.
    pub fn any_engine(&self) -> Result<Worker<'a>> {
        let used = self.used.lock().unwrap().pop();
        used.map_or_else(|| self.pristine_engine(""), Ok)
    }

    pub fn give_back(&self, worker: Worker<'a>) {
        self.used.lock().unwrap().push(worker);
    }

    pub fn take_used(&self) -> Vec<Worker<'a>> {
        self.used.lock().unwrap().drain(..).chain(self.reuse.take_idle()).collect()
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
            match Parent::pause(context, worker)? {
                Pause::Done(booted) => return Ok(FirstBoot { hello, clones: Some(Family::new(*booted)), boots_ahead }),
                Pause::Refused(refused, refusal) => {
                    worker = *refused;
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
