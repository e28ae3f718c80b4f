//! Finding the project, its settings and an engine; the small commands; the launcher.

mod archive;
mod commands;
mod config;
mod discovery;
#[cfg(unix)]
mod engine;
mod init;
#[cfg(unix)]
mod launcher;
mod several_engines;

use crate::support::Sandbox;

const CPP_HEADERS: &str = "#include \"gdextest/assert.h\"\n#include \"gdextest/registry.h\"\n";
const SUITE: &str = "extends GdTest\n\n\nfunc test_it():\n\tassert_true(true)\n";

/// A Godot project with one passing test.
fn project_with_suite() -> Sandbox {
    let sandbox = Sandbox::godot_project();
    sandbox.write("test/a.gd", SUITE);
    sandbox
}

#[cfg(unix)]
fn write_script(sandbox: &Sandbox, path: &str, body: &str) {
    // A shell writes it: a file that this process has open cannot be run by the threads that fork meanwhile.
    let install = r#"mkdir -p "$(dirname "$1")" && printf '#!/bin/sh\n%s\n' "$2" > "$1" && chmod +x "$1""#;
    crate::support::Run::of(sandbox.program("sh").args(["-c", install, "sh", path, body])).exits(0);
}
