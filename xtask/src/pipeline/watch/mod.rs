//! `--watch`: runs the same command again whenever a source file changes.
//!
//! Each round is a process of its own, so a stale one can be killed at any point, even in the middle of a build.

mod interruptions;
mod sources;

use std::collections::{BTreeSet, HashSet};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use self::interruptions::Interruptions;
use self::sources::WatchedFiles;
use crate::host::interrupt;
use crate::host::process::ProcessTree;
use crate::host::project::Project;
use crate::model::exit::Exit;
use crate::model::options::ReportOptions;
use crate::model::paths::file_of;
use crate::model::select::Selector;
use crate::model::status;
use crate::model::suite::Suite;

/// Marks a round, and lists the files that changed since the last round that came to its end.
const ROUND_VARIABLE: &str = "GDEXTEST_WATCH_ROUND";
/// In bytes. Windows takes no more than 32 KB for all variables, and a change of branch can list thousands of files.
const LONGEST_LIST: usize = 16_000;
const POLL_INTERVAL: Duration = Duration::from_millis(25);

/// In a round of `--watch`, the changed files. The first round has none.
fn round_changes() -> Option<Vec<Utf8PathBuf>> {
    serde_json::from_str(&std::env::var(ROUND_VARIABLE).ok()?).ok()
}

pub fn is_round() -> bool {
    round_changes().is_some()
}

/// In a round of `--watch`, the selected suites that changed, unless anything else did too or another extends one.
pub fn edited_suites(project: &Project, suites: &[Suite], selector: &Selector) -> Option<HashSet<String>> {
    let dir = project.godot_dir.as_ref()?;
    let as_suite = |file: Utf8PathBuf| {
        let suite = suites.iter().find(|suite| dir.join(file_of(&suite.path)) == file)?;
        let is_base = suites.iter().any(|other| other.bases.contains(&suite.path));
        (!is_base && suite.tests.iter().any(|test| selector.accepts(test))).then(|| suite.path.clone())
    };
    round_changes()?.into_iter().map(as_suite).collect()
}

pub fn run(project: &Project, report: &ReportOptions) -> Result<Exit> {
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

    let mut sources = WatchedFiles::watch(project, report.files())?;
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
