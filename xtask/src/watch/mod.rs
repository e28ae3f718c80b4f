//! `--watch`: runs the same command again whenever a source file changes.
//!
//! Each round is a process of its own, so a stale one can be killed at any point, even in the middle of a build.

mod sources;

use std::collections::BTreeSet;
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;

use self::sources::Sources;
use crate::exit::Exit;
use crate::project::Project;
use crate::run::{ProcessTree, interrupt};
use crate::status;

/// Marks a round, and lists the files that changed since the last round that came to its end.
const ROUND_VARIABLE: &str = "GDEXTEST_WATCH_ROUND";
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// In a round of `--watch`, the changed files. The first round has none.
pub fn round_changes() -> Option<Vec<Utf8PathBuf>> {
    serde_json::from_str(&std::env::var(ROUND_VARIABLE).ok()?).ok()
}

pub fn run(project: &Project) -> Result<Exit> {
    interrupt::listen();
    let mut sources = Sources::watch(project)?;
    // The root stands for everything, until a first round has ended.
    let mut untested = BTreeSet::from([project.root.clone()]);
    let mut round = Some(start_round(&untested)?);
    while !interrupt::requested() {
        let changed = sources.changes(POLL_INTERVAL, round.is_some());
        if let Some(first) = changed.first() {
            stop(round.take())?;
            let others = if changed.len() > 1 { format!(" and {} more", changed.len() - 1) } else { String::new() };
            status::note(format_args!("{}{others} changed", project.relative(first)));
            untested.extend(changed);
            round = Some(start_round(&untested)?);
        } else if let Some((_, child)) = &mut round
            && let Some(status) = child.try_wait()?
        {
            if status.code() != Some(Exit::Error as i32) {
                untested.clear();
            }
            round = None;
            status::note("watching for changes; Ctrl-C stops");
        }
    }
    stop(round)?;
    Ok(Exit::Interrupted)
}

fn start_round(changed: &BTreeSet<Utf8PathBuf>) -> Result<(ProcessTree, Child)> {
    let mut command = Command::new(std::env::current_exe()?);
    ProcessTree::spawn(command.args(std::env::args_os().skip(1)).env(ROUND_VARIABLE, serde_json::to_string(changed)?))
}

fn stop(round: Option<(ProcessTree, Child)>) -> Result<()> {
    if let Some((tree, mut child)) = round {
        tree.kill();
        child.wait()?;
    }
    Ok(())
}
