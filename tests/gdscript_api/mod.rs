//! The GDScript test API, the provider behind it and the editor panel, in the real engine.

pub mod api;
mod godot_4_7;
pub mod panel;
mod plugins;
mod red;
mod snapshots;
mod strict;

use std::process::Command;

use crate::support::Sandbox;

/// A project with one suite, `test/a.gd`, whose functions are `body`.
fn project_with_suite(body: &str) -> Sandbox {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", format!("extends GdTest\n{body}"));
    project
}

/// `command`, run with a virtual display.
fn under_xvfb(project: &Sandbox, command: &Command) -> Command {
    let mut wrapped = project.program("xvfb-run");
    wrapped.args(["--auto-servernum", "--server-args=-screen 0 1600x1000x24"]);
    wrapped.arg(command.get_program()).args(command.get_args());
    wrapped.envs(command.get_envs().filter_map(|(name, value)| Some((name, value?))));
    wrapped
}
