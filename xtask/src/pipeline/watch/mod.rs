//! `--watch`: runs the same command again whenever a source file changes.
//!
//! Each round is a process of its own, so a stale one can be killed at any point, even in the middle of a build.

mod files;
mod interruptions;

use std::collections::{BTreeSet, HashSet};
use std::process::{Child, Command};
use std::time::Duration;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde_json::{Value, json};

use self::files::WatchedFiles;
use self::interruptions::Interruptions;
use crate::host::interrupt;
use crate::host::process::ProcessTree;
use crate::host::project::Project;
use crate::model::exit::{Exit, Interrupted};
use crate::model::options::ReportOptions;
use crate::model::paths::file_of;
use crate::model::select::Selector;
use crate::model::status;
use crate::model::suite::Suite;
use crate::report;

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

/// In a round of `--watch`, the changed files if all are selected suites that no other suite extends.
pub fn edited_suites(project: &Project, suites: &[Suite], selector: &Selector) -> Option<HashSet<String>> {
    let dir = project.godot_dir.as_ref()?;
    let as_suite = |file: Utf8PathBuf| {
        let suite = suites.iter().find(|suite| dir.join(file_of(&suite.path)) == file)?;
        let is_base = suites.iter().any(|other| other.bases.contains(&suite.path));
        if !is_base && suite.tests.iter().any(|test| selector.accepts(test)) { Some(suite.path.clone()) } else { None }
    };
    round_changes()?.into_iter().map(as_suite).collect()
}

pub fn run(project: &Project, options: &ReportOptions) -> Result<Exit> {
    interrupt::listen();
    // Asked once, because the answer changes when Cargo replaces an xtask that links the tool.
    let program = std::env::current_exe()?;
    let setup = super::reports::setup(project, options);
    let announce = |event: Value| report::announce(&setup, &event);
    let start_round = |changed: &BTreeSet<Utf8PathBuf>| {
        announce(json!({"kind": "round_start"}))?;
        let list = serde_json::to_string(changed)?;
        let list = if list.len() > LONGEST_LIST { serde_json::to_string(&[&project.root])? } else { list };
        ProcessTree::spawn(Command::new(&program).args(std::env::args_os().skip(1)).env(ROUND_VARIABLE, list))
    };

    let reports = [&options.json, &options.junit, &options.html_report, &options.raw_log];
    let mut files = WatchedFiles::watch(project, reports.into_iter().filter_map(Option::as_deref))?;
    let mut interruptions = Interruptions::default();
    // The root stands for everything, until a first round has ended.
    let mut untested = BTreeSet::from([project.root.clone()]);
    let mut round = Some(start_round(&untested)?);
    while !interrupt::requested() {
        let mut changed = files.changes(POLL_INTERVAL);
        if let Some((_, child)) = &mut round {
            changed.retain(|path| interruptions.allow(path));
            if changed.is_empty()
                && let Some(status) = child.try_wait()?
            {
                round = None;
                let code = status.code().unwrap_or(Exit::Error as i32);
                if code != Exit::Error as i32 {
                    untested.clear();
                }
                changed = interruptions.round_ended();
                if changed.is_empty() {
                    announce(json!({"kind": "round_end", "code": code}))?;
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
    Err(Interrupted.into())
}

fn stop(round: Option<(ProcessTree, Child)>) -> Result<()> {
    if let Some((tree, mut child)) = round {
        tree.kill();
        child.wait()?;
    }
    Ok(())
}
