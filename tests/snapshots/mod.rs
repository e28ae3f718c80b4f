//! Cloning a booted engine, and the stacks of engines that crash.
#![cfg(target_os = "linux")]

mod coverage;
mod crashes;
mod fallback;
mod kept_on;
mod preloading;
mod pristine;
mod reuse;
mod soak;

use std::process::Command;

use crate::support::{Run, Sandbox, checkout};

/// Writes `count` suites, `test/suite_N.gd`, with the same text.
fn write_suites(project: &Sandbox, count: usize, text: &str) {
    for index in 0..count {
        project.write(format!("test/suite_{index}.gd"), text);
    }
}

/// A project whose autoload `Boot` knows the id of the process that booted, and ends with `script`.
fn project_with_autoload(script: &str) -> Sandbox {
    let project = Sandbox::new();
    project.write("project.godot", "config_version=5\n[autoload]\nBoot=\"*res://boot.gd\"\n");
    project.write("boot.gd", format!("extends Node\nvar pid := OS.get_process_id()\n{script}"));
    project
}

/// Builds `testdata/snapshots/extension` into the project with `compiler`, a command with its flags.
fn add_extension(project: &Sandbox, compiler: &[&str]) {
    project.copy(&checkout().join("testdata/snapshots/extension"), "");
    let mut command = Command::new(compiler[0]);
    command.current_dir(&project.root).args(&compiler[1..]).args(["-shared", "-fPIC", "-pthread", "-Wl,-z,nodelete"]);
    Run::of(command.args(["probe.c", "-o", "libprobe.so"])).exits(0);
}
