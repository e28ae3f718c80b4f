//! Runs one test in gdb or lldb, which gets the terminal.

use std::process::Command;

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;

use crate::model::host::{DebugEntry, Host};
use crate::model::options::DebuggerKind;
use crate::model::test_case::TestCase;

#[derive(Clone, Debug)]
pub struct NativeDebugger {
    program: Utf8PathBuf,
    is_gdb: bool,
    entry: Option<DebugEntry>,
}

impl NativeDebugger {
    /// It will stop at the start of the one selected test.
    pub fn find(kind: DebuggerKind, selection: &[&TestCase], hosts: &[Host]) -> Result<NativeDebugger> {
        let names: &[&str] = match kind {
            DebuggerKind::Gdb => &["gdb"],
            DebuggerKind::Lldb => &["lldb"],
            _ if cfg!(target_os = "macos") => &["lldb", "gdb"],
            _ => &["gdb", "lldb"],
        };
        let found = names.iter().find_map(|name| Some((*name, which::which(name).ok()?)));
        let (name, program) = found.with_context(|| format!("--debug needs {} on the PATH", names.join(" or ")))?;
        let [test] = selection else {
            bail!("--debug opens one test, but {} are selected; name one that `gdextest list` shows", selection.len());
        };
        let host = hosts.iter().find(|host| host.id == test.host);
        let entry = host.and_then(|host| host.provider.debug_entry).map(|entry_of| entry_of(test));
        Ok(NativeDebugger { program: program.try_into()?, is_gdb: name == "gdb", entry })
    }

    /// The debugger, about to start `engine`.
    pub fn around(&self, engine: &Command) -> Command {
        let mut command = Command::new(&self.program);
        let option = if self.is_gdb { "-ex" } else { "-o" };
        for (name, value) in engine.get_envs().filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?))) {
            // Ours mark the processes of the run. The others, such as HOME, would hide the debugger's own settings.
            match (name.starts_with("GDEXTEST_"), self.is_gdb) {
                (true, _) => command.env(name, value),
                (false, true) => command.args([option, &format!("set environment {name}={value}")]),
                (false, false) => command.args([option, &format!("settings append target.env-vars {name}={value:?}")]),
            };
        }
        command.args(self.steps().iter().flat_map(|step| [option, step]));
        command.args(if self.is_gdb { &["-q", "--args"][..] } else { &["--"] });
        command.arg(engine.get_program()).args(engine.get_args());
        command.current_dir(engine.get_current_dir().unwrap_or(".".as_ref()));
        command
    }

    fn steps(&self) -> Vec<String> {
        let settings: &[&str] =
            if self.is_gdb { &["set breakpoint pending on", "set print thread-events off"] } else { &[] };
        let steps: &[&str] = match (self.is_gdb, &self.entry) {
            (true, None) => &["starti"],
            (true, Some(entry)) => &[&format!("tbreak '{}'", entry.function), "run"],
            (false, None) => &["process launch --stop-at-entry"],
            (false, Some(DebugEntry { lldb_pattern: Some(pattern), .. })) => {
                &[&format!("breakpoint set -o true --func-regex '{pattern}'"), "run"]
            }
            (false, Some(entry)) => &[&format!("breakpoint set -o true --name '{}'", entry.function), "run"],
        };
        settings.iter().chain(steps).map(|step| step.to_string()).collect()
    }
}
