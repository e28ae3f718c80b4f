//! `--debug`: runs one test in gdb or lldb, which gets the terminal.

use std::process::Command;

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;

use crate::model::options::DebuggerKind;
use crate::model::test_case::{LanguageId, TestCase};

#[derive(Clone, Debug)]
pub struct Debugger {
    program: Utf8PathBuf,
    is_gdb: bool,
    start: Start,
}

/// Where the debugger first stops. A test is found by name, because its line also holds the code that registers it.
#[derive(Clone, Debug)]
enum Start {
    /// A script has no function to stop in.
    Engine,
    Function(String),
    /// The function itself only makes the future, and each debugger has its own name for that.
    AsyncRust(String),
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
        Ok(Debugger { program: program.try_into()?, is_gdb: name == "gdb", start: Start::Engine })
    }

    /// Stops at the start of the one selected test. For a script's test it stops before the engine starts.
    pub fn aimed_at(self, selection: &[&TestCase]) -> Result<Debugger> {
        let [test] = selection else {
            bail!("--debug opens one test, but {} are selected; name one that `gdextest list` shows", selection.len());
        };
        let start = match test.language {
            LanguageId::CPP => Start::Function(format!("gdextest_{}_test_{}", test.suite, test.name)),
            LanguageId::RUST if test.is_async => Start::AsyncRust(format!("{}::{}", test.suite, test.name)),
            LanguageId::RUST => Start::Function(format!("{}::{}", test.suite, test.name)),
            _ => Start::Engine,
        };
        Ok(Debugger { start, ..self })
    }

    /// The debugger, about to start `engine`.
    pub(super) fn around(&self, engine: &Command) -> Command {
        let mut command = Command::new(&self.program);
        let option = if self.is_gdb { "-ex" } else { "-o" };
        for (name, value) in engine.get_envs().filter_map(|(name, value)| Some((name.to_str()?, value?.to_str()?))) {
            // Ours mark the processes of the run. The others would cost the debugger the user's settings.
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
        let steps: &[&str] = match (self.is_gdb, &self.start) {
            (true, Start::Engine) => &["starti"],
            (true, Start::Function(name)) => &[&format!("tbreak '{name}'"), "run"],
            (true, Start::AsyncRust(name)) => &[&format!("tbreak '{name}::{{async_fn#0}}'"), "run"],
            (false, Start::Engine) => &["process launch --stop-at-entry"],
            (false, Start::Function(name)) => &[&format!("breakpoint set -o true --name '{name}'"), "run"],
            (false, Start::AsyncRust(name)) => {
                &[&format!("breakpoint set -o true --func-regex '^{name}::[^:]*closure[^:]*(::h[0-9a-f]+)?$'"), "run"]
            }
        };
        settings.iter().chain(steps).map(|step| step.to_string()).collect()
    }
}
