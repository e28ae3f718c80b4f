//! The watcher's end of the process that runs its rounds.
//!
//! Rounds have a process of their own, so that a stale one can be killed at any point, even in the middle of a build.
//! That process outlives a round if it has engines to keep: see `keeper`.

use std::io::Write;
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};

use anyhow::Result;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

use crate::host::disk::read_json;
use crate::host::process::ProcessTree;
use crate::host::scratch::Scratch;
use crate::model::exit::Exit;

/// Marks the process, and names the file for its answers.
pub const ANSWER_VARIABLE: &str = "GDEXTEST_WATCH_ROUND";

/// One line on the process's stdin.
#[derive(Serialize, Deserialize)]
pub enum Request {
    /// The files that changed since the last round that came to its end.
    Changed(Vec<Utf8PathBuf>),
    /// They replace those of the command line.
    Targets(Vec<String>),
}

/// A process that keeps no engine gives no answer: it ends with the round's exit code.
#[derive(Serialize, Deserialize)]
pub enum Answer {
    Ended(i32),
    /// Its engines are out of date, so the round needs a new process.
    Declined,
}

pub struct Rounds {
    /// Asked once, because the answer changes when Cargo replaces an xtask that links the tool.
    program: PathBuf,
    process: Option<(ProcessTree, Child)>,
    running: Option<Request>,
    answer_file: Utf8PathBuf,
    _scratch: Scratch,
}

impl Rounds {
    pub fn new() -> Result<Rounds> {
        let (program, scratch) = (std::env::current_exe()?, Scratch::create()?);
        let answer_file = scratch.directory("watch")?.join("answer");
        Ok(Rounds { program, process: None, running: None, answer_file, _scratch: scratch })
    }

    pub fn is_running(&self) -> bool {
        self.running.is_some()
    }

    pub fn cancel(&mut self) {
        if self.running.take().is_some() {
            self.stop();
        }
    }

    /// No other round may be running.
    pub fn start(&mut self, request: Request) -> Result<()> {
        if !self.process.as_mut().is_some_and(|(_, child)| is_alive(child)) {
            self.stop();
            let mut command = Command::new(&self.program);
            command.args(std::env::args_os().skip(1)).env(ANSWER_VARIABLE, &self.answer_file);
            self.process = Some(ProcessTree::spawn_with_input(&mut command, Stdio::piped())?);
        }
        let _ = std::fs::remove_file(&self.answer_file);
        if let Some(input) = self.process.as_mut().and_then(|(_, child)| child.stdin.as_mut()) {
            // If the process has ended already, its exit code says why.
            let _ = writeln!(input, "{}", serde_json::to_string(&request)?);
        }
        self.running = Some(request);
        Ok(())
    }

    /// The exit code of the running round, once it has ended.
    pub fn poll(&mut self) -> Result<Option<i32>> {
        let (Some((_, child)), Some(_)) = (&mut self.process, &self.running) else { return Ok(None) };
        let code = match (child.try_wait()?, read_json(&self.answer_file)) {
            (_, Some(Answer::Ended(code))) => code,
            (_, Some(Answer::Declined)) => {
                self.stop();
                let request = self.running.take().expect("a round is running");
                return self.start(request).map(|()| None);
            }
            (Some(status), None) => status.code().unwrap_or(Exit::Error as i32),
            (None, None) => return Ok(None),
        };
        self.running = None;
        Ok(Some(code))
    }

    fn stop(&mut self) {
        if let Some((tree, mut child)) = self.process.take() {
            tree.kill();
            let _ = child.wait();
        }
    }
}

impl Drop for Rounds {
    fn drop(&mut self) {
        self.stop();
    }
}

fn is_alive(child: &mut Child) -> bool {
    matches!(child.try_wait(), Ok(None))
}
