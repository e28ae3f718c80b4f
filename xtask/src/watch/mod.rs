//! `--watch`: runs the same command again whenever a source file changes.
//!
//! Each round is a process of its own, so a stale one can be killed at any point, even in the middle of a build.

mod interruptions;
mod sources;

use std::collections::BTreeSet;
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use self::interruptions::Interruptions;
use self::sources::Sources;
use crate::exit::Exit;
use crate::project::Project;
use crate::report::ReportArgs;
use crate::run::{ProcessTree, interrupt};
use crate::status;

/// Marks a round, and lists the files that changed since the last round that came to its end.
const ROUND_VARIABLE: &str = "GDEXTEST_WATCH_ROUND";
/// In bytes. Windows takes no more than 32 KB for all variables, and a change of branch can list thousands of files.
const LONGEST_LIST: usize = 16_000;
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// In a round of `--watch`, the changed files. The first round has none.
pub fn round_changes() -> Option<Vec<Utf8PathBuf>> {
    serde_json::from_str(&std::env::var(ROUND_VARIABLE).ok()?).ok()
}

pub fn run(project: &Project, report: &ReportArgs) -> Result<Exit> {
    interrupt::listen();
    // Asked once, because the answer changes when Cargo replaces an xtask that links the tool.
    let program = std::env::current_exe()?;
    let announce = |event: Value| report.announce(project, &event);
    let start_round = |changed: &BTreeSet<Utf8PathBuf>| {
        announce(json!({"kind": "round_start"}))?;
        let list = serde_json::to_string(changed)?;
        let list = if list.len() > LONGEST_LIST { serde_json::to_string(&[&project.root])? } else { list };
        ProcessTree::spawn(Command::new(&program).args(std::env::args_os().skip(1)).env(ROUND_VARIABLE, list))
    };

    let mut sources = Sources::watch(project, report.files())?;
    let mut interruptions = Interruptions::default();
    // The root stands for everything, until a first round has ended.
    let mut untested = BTreeSet::from([project.root.clone()]);
    let mut round = Some(start_round(&untested)?);
    while !interrupt::requested() {
        let mut changed = sources.changes(POLL_INTERVAL);
        if let Some((_, child)) = &mut round {
            changed.retain(|path| interruptions.allow(path));
            if let Some(status) = child.try_wait()?.filter(|_| changed.is_empty()) {
                round = None;
                if matches!(status.code(), Some(code) if code != Exit::Error as i32) {
                    untested.clear();
                }
                changed = interruptions.round_ended();
                if changed.is_empty() {
                    announce(json!({"kind": "round_end", "code": status.code().unwrap_or(Exit::Error as i32)}))?;
                    status::note("watching for changes; Ctrl-C stops");
                }
            }
        }
        if let Some(first) = changed.first() {
            stop(round.take())?;
            let others = if changed.len() > 1 { format!(" and {} more", changed.len() - 1) } else { String::new() };
            status::note(format_args!("{}{others} changed", project.relative(first)));
            untested.extend(changed);
            round = Some(start_round(&untested)?);
        }
    }
    stop(round)?;
    Ok(Exit::Interrupted)
}

fn stop(round: Option<(ProcessTree, Child)>) -> Result<()> {
    if let Some((tree, mut child)) = round {
        tree.kill();
        child.wait()?;
    }
    Ok(())
}
