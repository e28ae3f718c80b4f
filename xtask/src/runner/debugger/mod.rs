//! `--debug`: runs tests under a debugger.

mod godot;
mod native;

use std::process::Command;

use anyhow::{Result, ensure};

use self::godot::GodotDebugger;
use self::native::NativeDebugger;
use crate::host::project::Project;
use crate::model::host::Host;
use crate::model::options::{DebuggerKind, TestOptions};
use crate::model::test_case::TestCase;

#[derive(Clone, Debug)]
pub enum Debugger {
    Native(NativeDebugger),
    Godot(GodotDebugger),
}

impl Debugger {
    pub fn find(
        kind: DebuggerKind,
        project: &Project,
        options: &TestOptions,
        selection: &[&TestCase],
        hosts: &[Host],
    ) -> Result<Debugger> {
        let server = options.remote_debug.as_deref();
        let kind = if server.is_some() && kind == DebuggerKind::Auto { DebuggerKind::Editor } else { kind };
        ensure!(server.is_none() || kind == DebuggerKind::Editor, "--remote-debug goes only with --debug=editor");
        if kind.is_native(selection.iter().all(|test| test.is_script())) {
            ensure!(options.breakpoints.is_empty(), "--breakpoint is for Godot's debuggers; use gdb's or lldb's own");
            return NativeDebugger::find(kind, selection, hosts).map(Debugger::Native);
        }
        let debugger = match kind {
            DebuggerKind::Editor => GodotDebugger::in_editor(project, server, &options.breakpoints),
            _ => GodotDebugger::in_terminal(project, selection, &options.breakpoints),
        };
        debugger.map(Debugger::Godot)
    }

    /// Whether it reads the keyboard and prints to the screen, past the tool.
    pub(super) fn has_terminal(&self) -> bool {
        !matches!(self, Debugger::Godot(GodotDebugger { server: Some(_), .. }))
    }

    /// Adds what goes among the engine's own arguments.
    pub(super) fn prepare(&self, engine: &mut Command) {
        if let Debugger::Godot(debugger) = self {
            debugger.prepare(engine);
        }
    }

    /// What to start in order to start `engine`.
    pub(super) fn around(&self, engine: Command) -> Command {
        match self {
            Debugger::Native(debugger) => debugger.around(&engine),
            Debugger::Godot(_) => engine,
        }
    }
}
