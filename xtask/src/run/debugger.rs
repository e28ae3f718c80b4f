//! `--debug`: runs one test in gdb or lldb, which gets the terminal.

use std::process::Command;

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;

use crate::config::{Isolation, TestConfig};
use crate::test_case::{Language, TestCase};

#[derive(clap::ValueEnum, Clone, Copy, Debug, PartialEq, Eq)]
pub enum DebuggerKind {
    /// The first of the two that is installed
    Auto,
    Gdb,
    Lldb,
}

#[derive(Clone, Debug)]
pub struct Debugger {
    program: Utf8PathBuf,
    is_gdb: bool,
    start: Option<Breakpoint>,
}

#[derive(Clone, Debug)]
enum Breakpoint {
    Function(String),
    Line(String, u32),
}

impl Debugger {
    pub fn find(kind: DebuggerKind) -> Result<Debugger> {
        let names: &[&str] = match kind {
            DebuggerKind::Auto if cfg!(target_os = "macos") => &["lldb", "gdb"],
            DebuggerKind::Auto => &["gdb", "lldb"],
            DebuggerKind::Gdb => &["gdb"],
            DebuggerKind::Lldb => &["lldb"],
        };
        let found = names.iter().find_map(|name| Some((*name, which::which(name).ok()?)));
        let (name, program) = found.with_context(|| format!("--debug needs {} on the PATH", names.join(" or ")))?;
        Ok(Debugger { program: program.try_into()?, is_gdb: name == "gdb", start: None })
    }

    /// Stops at the start of the one selected test. In a script's test it stops only where the engine crashes.
    pub fn aimed_at(self, selection: &[(usize, &TestCase)]) -> Result<Debugger> {
        let [(_, test)] = selection else {
            bail!("--debug opens one test, but {} are selected; name one that `gdextest list` shows", selection.len());
        };
        let start = match test.language {
            // The macro's line also holds the code that registers the test.
            Language::Cpp => Some(Breakpoint::Function(format!("gdextest_{}_test_{}", test.suite, test.name))),
            Language::Rust => Some(Breakpoint::Line(test.file.clone(), test.line)),
            Language::Gdscript | Language::External => None,
        };
        Ok(Debugger { start, ..self })
    }

    /// One engine runs the test once, and nothing gives up while a person looks at it.
    pub fn adapt(config: &mut TestConfig) {
        *config = TestConfig {
            snapshot: false,
            jobs: Some(1),
            isolation: Isolation::Suite,
            retries: 0,
            flaky_retries: 0,
            timeout: Some(i32::MAX as u64),
            timeout_ms: i32::MAX as u64,
            timeout_warn: None,
            ..config.clone()
        };
    }

    /// The debugger, ready for the engine's path and arguments.
    pub(super) fn command(&self) -> Command {
        let mut command = Command::new(&self.program);
        if self.is_gdb {
            command.args(["-q", "-ex", "set breakpoint pending on", "-ex", "set print thread-events off"]);
            match &self.start {
                Some(Breakpoint::Function(name)) => command.args(["-ex", &format!("tbreak {name}")]),
                Some(Breakpoint::Line(file, line)) => command.args(["-ex", &format!("tbreak '{file}':{line}")]),
                None => &mut command,
            };
            command.args(["-ex", "run", "--args"]);
        } else {
            match &self.start {
                Some(Breakpoint::Function(name)) => command.args(["-o", &format!("breakpoint set -o true -n {name}")]),
                Some(Breakpoint::Line(file, line)) => {
                    command.args(["-o", &format!("breakpoint set -o true -f '{file}' -l {line}")])
                }
                None => &mut command,
            };
            command.args(["-o", "run", "--"]);
        }
        command
    }
}
