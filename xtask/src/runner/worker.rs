//! The tool's end of the channel to one worker.

use std::fs::File;
use std::io::{BufRead, BufReader, Write};
use std::time::{Duration, Instant};

use anyhow::{Context as _, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::context::Context;
use super::engine_process::EngineProcess;
use super::pictures::Pictures;
use super::private_copy::refused_writes;
use super::protocol::{self, Command, Message, WorkerEvent};
use super::remembered::Remembered;
use super::{memory, oversize};
use crate::host::interrupt;
use crate::host::process::Death;
use crate::model::facts::{Fact, FailedCheck};
use crate::model::results::{Failure, FailureKind};
use crate::model::verdict::Step;

/// Bells normally wake the tool. This covers lost ones, timeouts and Ctrl-C.
const POLL_INTERVAL: Duration = Duration::from_millis(10);
/// More facts than this between two events are a flood; their first ones already decide the verdict.
const MOST_FAILURES: usize = 1000;
/// A worker that is past its deadline is heard out for this many facts, in case only the tool was slow.
const MOST_OVERDUE_FACTS: usize = 20_000;
const MEMORY_CHECK_INTERVAL: Duration = Duration::from_millis(20);
const KILLED: Death = Death::Signal(9);

pub struct Worker<'a> {
    pub engine: EngineProcess<'a>,
    pub pictures: Pictures<'a>,
    /// Set while the engine may be reused.
    pub remembered: Option<Remembered>,
    commands: File,
    events: BufReader<File>,
    line: Vec<u8>,
    bytes_read: u64,
    facts: Vec<Fact>,
    failures: usize,
    is_quitting: bool,
    has_booted: bool,
    memory_limit_mb: u64,
    memory_checked: Instant,
    is_out_of_memory: bool,
}

/// Why a worker has nothing more to say.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Silence {
    Died(Death),
    /// Something called `SceneTree.quit()`.
    Quit,
    TimedOut,
    Interrupted,
}

impl<'a> Worker<'a> {
    /// Makes a channel directory, and has `start` put an engine on it.
    pub fn start(
        context: &'a Context,
        start: impl FnOnce(Utf8PathBuf) -> Result<EngineProcess<'a>>,
    ) -> Result<Worker<'a>> {
        let dir = context.scratch.directory("engine")?;
        let (commands, events) = create_channel(&dir).with_context(|| format!("cannot write to {dir}"))?;
        Ok(Worker {
            engine: start(dir)?,
            pictures: Pictures::new(context),
            remembered: None,
            commands,
            events,
            line: Vec::new(),
            bytes_read: 0,
            facts: Vec::new(),
            failures: 0,
            is_quitting: false,
            has_booted: false,
            memory_limit_mb: context.config.memory_limit_mb,
            memory_checked: Instant::now(),
            is_out_of_memory: false,
        })
    }

    pub fn send(&mut self, command: &Command) -> Result<()> {
        self.has_booted = true;
        let mut line = serde_json::to_vec(command)?;
        line.push(b'\n');
        self.commands.write_all(&line).with_context(|| format!("cannot write to {}", self.engine.dir))
    }

    /// The next event. Facts that come before it are kept for [`Worker::take_facts`].
    pub fn next(&mut self, deadline: Instant) -> Result<Result<WorkerEvent, Silence>> {
        let mut overdue_facts = 0;
        loop {
            self.check_memory();
            // Looked at before reading, so that the last lines of a dead engine are not missed.
            let death = self.engine.death();
            self.events.read_until(b'\n', &mut self.line)?;
            if self.line.ends_with(b"\n") {
                let line_start = self.bytes_read;
                self.bytes_read += self.line.len() as u64;
                match protocol::parse(&std::mem::take(&mut self.line))? {
                    Message::Event(WorkerEvent::Quitting) => self.is_quitting = true,
                    Message::Event(event) => {
                        self.facts.extend(refused_writes::take(&self.engine.dir, line_start));
                        return Ok(Ok(event));
                    }
                    Message::Fact(fact) => self.keep(fact),
                    Message::Capture(capture) => self.pictures.receive(&self.engine.dir, capture)?,
                }
                // A test that sends facts for ever must still time out.
                overdue_facts += usize::from(self.is_out_of_memory || Instant::now() >= deadline);
                if overdue_facts <= MOST_OVERDUE_FACTS || death.is_some() {
                    continue;
                }
            }
            if self.is_out_of_memory && !self.has_booted {
                bail!("while booting, {}", memory::complaint(self.memory_limit_mb));
            } else if self.is_out_of_memory {
                // The caller ends the engine.
                return Ok(Err(Silence::Died(KILLED)));
            } else if let Some(death) = death {
                self.facts.extend(refused_writes::take(&self.engine.dir, u64::MAX));
                let has_quit = self.is_quitting && !death.is_crash();
                return Ok(Err(if has_quit { Silence::Quit } else { Silence::Died(death) }));
            } else if interrupt::requested() {
                return Ok(Err(Silence::Interrupted));
            } else if Instant::now() >= deadline {
                return Ok(Err(Silence::TimedOut));
            }
            self.engine.wait(POLL_INTERVAL);
        }
    }

    pub fn explain_death(&self, death: Death) -> Failure {
        if self.is_out_of_memory {
            Failure::new(FailureKind::Error, memory::complaint(self.memory_limit_mb))
        } else {
            Failure::new(FailureKind::Crash, format!("the engine {death}"))
        }
    }

    fn check_memory(&mut self) {
        if self.memory_checked.elapsed() < MEMORY_CHECK_INTERVAL {
            return;
        }
        self.memory_checked = Instant::now();
        let used = memory::used_by(self.engine.tree.pid).unwrap_or(0);
        self.is_out_of_memory = used / memory::MEGABYTE >= self.memory_limit_mb;
    }

    /// What the engine has reported and printed up to `bell`.
    pub fn take_step(&mut self, bell: u64) -> Step {
        Step { facts: self.take_facts(), output: self.engine.take_output(bell), ..Step::default() }
    }

    pub fn has_facts(&self) -> bool {
        !self.facts.is_empty()
    }

    pub fn take_facts(&mut self) -> Vec<Fact> {
        self.failures = 0;
        self.facts.extend(self.pictures.take_facts(&self.engine.dir));
        std::mem::take(&mut self.facts)
    }

    fn keep(&mut self, mut fact: Fact) {
        oversize::cut(&mut fact);
        if let Fact::Error(error) = &mut fact {
            error.has_window = self.engine.has_window;
            if let Some(remembered) = &mut self.remembered {
                remembered.has_engine_error |= !error.warning && !error.function.ends_with("push_error");
            }
        }
        let can_flood = matches!(fact, Fact::Failure(_) | Fact::Note { .. });
        self.failures += usize::from(can_flood);
        if !can_flood || self.failures <= MOST_FAILURES {
            self.facts.push(fact);
        } else if self.failures == MOST_FAILURES + 1 {
            let message = format!("more than {MOST_FAILURES} failures and notes; the rest are omitted");
            self.facts.push(Fact::Failure(FailedCheck { message, ..Default::default() }));
        }
    }
}

fn create_channel(dir: &Utf8Path) -> std::io::Result<(File, BufReader<File>)> {
    let events = File::options().read(true).write(true).create_new(true).open(dir.join("events"))?;
    Ok((File::create(dir.join("commands"))?, BufReader::new(events)))
}
