//! `--watch` runs the same command again whenever a source file changes, and `--on-request` whenever it is asked to.

mod booted;
mod files;
mod interruptions;
mod keeper;
mod rounds;

use std::collections::BTreeSet;
use std::sync::mpsc::{self, RecvTimeoutError};
use std::time::Duration;

use anyhow::{Context, Result};
use serde_json::json;

use self::files::WatchedFiles;
use self::interruptions::Interruptions;
use self::rounds::{Request, Rounds};
use crate::host::interrupt;
use crate::host::language::Languages;
use crate::host::project::Project;
use crate::model::exit::{Exit, Interrupted};
use crate::model::options::{ProjectOptions, TestOptions};
use crate::model::status;
use crate::report::{self, Setup};

/// How soon Ctrl-C is noticed, and how soon the end of a round.
const IDLE_INTERVAL: Duration = Duration::from_millis(25);
const BUSY_INTERVAL: Duration = Duration::from_millis(2);

pub fn run(languages: Languages, place: &ProjectOptions, options: &TestOptions) -> Result<Exit> {
    if let Ok(answer_file) = std::env::var(rounds::ANSWER_VARIABLE) {
        return keeper::serve(languages, place, options, answer_file.into());
    }
    let project = Project::find(place)?;
    interrupt::listen();
    let watcher = Watcher { rounds: Rounds::new()?, setup: super::reports::setup(&project, &options.report) };
    if options.on_request { watcher.follow_requests() } else { watcher.follow_files(&project) }
}

struct Watcher {
    rounds: Rounds,
    setup: Setup,
}

impl Watcher {
    fn follow_files(mut self, project: &Project) -> Result<Exit> {
        let mut files = WatchedFiles::watch(project, &self.setup.options)?;
        let mut interruptions = Interruptions::default();
        // The root stands for everything, until a first round has ended.
        let mut untested = BTreeSet::from([project.root.clone()]);
        self.start(Request::Changed(untested.iter().cloned().collect()))?;
        while !interrupt::requested() {
            let mut changed = files.changes(self.interval());
            if self.rounds.is_running() {
                changed.retain(|path| interruptions.allow(path));
            }
            if changed.is_empty()
                && let Some(code) = self.rounds.poll()?
            {
                if code != Exit::Error as i32 {
                    untested.clear();
                }
                changed = interruptions.round_ended();
                if changed.is_empty() {
                    self.announce_end(code)?;
                    status::note("watching for changes; Ctrl-C stops");
                }
            }
            if let Some(first) = changed.first() {
                self.rounds.cancel();
                let others = if changed.len() > 1 { format!(" and {} more", changed.len() - 1) } else { String::new() };
                status::note(format_args!("{}{others} changed", project.relative(first)));
                untested.extend(changed);
                self.start(Request::Changed(untested.iter().cloned().collect()))?;
            }
        }
        Err(Interrupted.into())
    }

    /// Each line of stdin is a JSON array of targets.
    fn follow_requests(mut self) -> Result<Exit> {
        let (sender, lines) = mpsc::channel();
        std::thread::spawn(move || std::io::stdin().lines().map_while(Result::ok).try_for_each(|it| sender.send(it)));
        while !interrupt::requested() {
            match lines.recv_timeout(self.interval()) {
                Ok(line) => {
                    let targets = serde_json::from_str(&line).context("a request is a JSON array of targets")?;
                    self.start(Request::Targets(targets))?;
                }
                Err(RecvTimeoutError::Timeout) => {}
                Err(RecvTimeoutError::Disconnected) => break,
            }
            if let Some(code) = self.rounds.poll()? {
                self.announce_end(code)?;
            }
        }
        Err(Interrupted.into())
    }

    fn start(&mut self, request: Request) -> Result<()> {
        self.rounds.cancel();
        report::announce(&self.setup, &json!({"kind": "round_start"}))?;
        self.rounds.start(request)
    }

    fn announce_end(&self, code: i32) -> Result<()> {
        report::announce(&self.setup, &json!({"kind": "round_end", "code": code}))
    }

    fn interval(&self) -> Duration {
        if self.rounds.is_running() { BUSY_INTERVAL } else { IDLE_INTERVAL }
    }
}
