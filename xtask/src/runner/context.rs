//! What every thread of a run shares.

use std::collections::{BTreeSet, HashSet};
use std::sync::Mutex;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc::{self, Receiver, SyncSender};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result};
use camino::Utf8PathBuf;
use regex::Regex;

use super::album::Album;
use super::debugger::Debugger;
use super::load::Load;
use crate::host::engine::Engine;
use crate::host::project::{Project, unpacked_framework};
use crate::host::scratch::Scratch;
use crate::model::events::Event;
use crate::model::results::TestResult;
use crate::model::settings::TestConfig;
use crate::model::test_case::TestCase;
use crate::model::verdict::Judge;

/// When the reporters fall this far behind, engines wait for them.
const NOTICE_BACKLOG: usize = 256;
/// A short `--timeout` is meant for tests, not for a project's boot.
const SHORTEST_BOOT_TIMEOUT: Duration = Duration::from_secs(60);

pub struct Context<'a> {
    pub project: &'a Project,
    pub config: &'a TestConfig,
    pub engine: &'a Engine,
    pub scratch: &'a Scratch,
    pub seed: u64,
    /// No picture is then stored.
    pub is_for_mutants: bool,
    /// Those that later rounds may replace, unless a paused engine has loaded them.
    pub editable_suites: Vec<&'a str>,
    pub(super) loaded_suites: Mutex<HashSet<String>>,
    pub(super) album: Album,
    started: Mutex<Instant>,
    pub(super) judge: Judge<'a>,
    pub(super) support_manifest: Option<Utf8PathBuf>,
    pub(super) rid_makers: BTreeSet<String>,
    pub(super) bell: String,
    pub(super) echoes_output: bool,
    pub(super) debugger: Option<Debugger>,
    pub(super) load: Load,
    pub(super) notices: SyncSender<Notice>,
    notes: Mutex<HashSet<String>>,
    is_stopping: AtomicBool,
}

/// What the threads of a run tell the pool.
pub enum Notice {
    Event(Event),
    /// A test has its result.
    Result(TestResult),
    /// A failure outside any test. Several engines may run into the same one.
    Incident(TestResult),
    /// Something failed after an engine's last test. All engines share one result for that.
    ShutdownFailed(TestResult),
    /// There are this many more results to expect.
    MoreTests(isize),
    Waited(Duration),
    /// The thread that the pool started under this number is done.
    Done(usize, Result<()>),
}

impl<'a> Context<'a> {
    pub fn new(
        project: &'a Project,
        config: &'a TestConfig,
        engine: &'a Engine,
        scratch: &'a Scratch,
        echoes_output: bool,
    ) -> Result<(Context<'a>, Receiver<Notice>)> {
        let compile = |pattern: &String| Regex::new(pattern).context("`allow_errors` holds regular expressions");
        let (notices, receiver) = mpsc::sync_channel(NOTICE_BACKLOG);
        let context = Context {
            project,
            config,
            engine,
            scratch,
            // Small enough to survive JSON readers that only have floats.
            seed: config.seed.unwrap_or_else(|| fastrand::u32(..).into()),
            is_for_mutants: false,
            album: Album::default(),
            started: Mutex::new(Instant::now()),
            editable_suites: Vec::new(),
            loaded_suites: Mutex::default(),
            judge: Judge {
                root: &project.root,
                // With the engine's own separator, since it is looked for in the engine's stacks.
                addon_dir: format!("{}/src/addon", unpacked_framework()?).replace(std::path::MAIN_SEPARATOR, "/"),
                allowed_errors: config.allow_errors.iter().map(compile).collect::<Result<_>>()?,
                reviewers: Default::default(),
            },
            support_manifest: crate::host::support_library::manifest()?,
            rid_makers: project.rid_makers(),
            bell: format!("<gdextest {:016x}>", fastrand::u64(..)),
            echoes_output,
            debugger: None,
            load: Load::default(),
            notices,
            notes: Mutex::default(),
            is_stopping: AtomicBool::new(false),
        };
        Ok((context, receiver))
    }

    pub fn debug_with(&mut self, debugger: Debugger) {
        if debugger.has_terminal() {
            // The engines then print to the terminal, where a bell would only be noise.
            self.bell.clear();
            crate::host::interrupt::leave_to_debugger();
        }
        self.debugger = Some(debugger);
    }

    /// Forgets the last round of `--watch`.
    pub(super) fn begin_round(&self) {
        *self.started.lock().unwrap() = Instant::now();
        self.notes.lock().unwrap().clear();
        self.album.begin_round();
        self.resume();
    }

    pub(super) fn started(&self) -> Instant {
        *self.started.lock().unwrap()
    }

    pub(super) fn timeout(&self, test: &TestCase) -> Duration {
        let own = if self.debugger.is_some() { None } else { test.timeout_ms };
        // Bounded so that a deadline cannot overflow.
        Duration::from_millis(own.unwrap_or(self.config.test_limit_ms()).min(u32::MAX.into()))
    }

    pub(super) fn boot_timeout(&self) -> Duration {
        self.timeout(&TestCase::default()).max(SHORTEST_BOOT_TIMEOUT)
    }

    pub(super) fn tell(&self, notice: Notice) {
        // The pool only goes away when the run is over.
        let _ = self.notices.send(notice);
    }

    pub(super) fn report(&self, event: Event) {
        self.tell(Notice::Event(event));
    }

    /// For a note or a warning, which every engine may have reason to give.
    pub(super) fn say_once(&self, kind: fn(String) -> Event, text: String) {
        let is_new = self.notes.lock().unwrap().insert(text.clone());
        if is_new {
            self.report(kind(text));
        }
    }

    /// No further test starts.
    pub(super) fn stop(&self) {
        self.is_stopping.store(true, Ordering::SeqCst);
    }

    pub(super) fn resume(&self) {
        self.is_stopping.store(false, Ordering::SeqCst);
    }

    pub(super) fn is_stopping(&self) -> bool {
        self.is_stopping.load(Ordering::SeqCst) || crate::host::interrupt::requested()
    }
}
