//! Reporters and result files, through the real binary and engine.

mod console;
mod files;
pub mod html;
mod merging;
mod messages;
mod streams;

use crate::support::Sandbox;

/// A project whose one suite has a result of each kind.
fn every_outcome() -> Sandbox {
    Sandbox::copy_of("testdata/reports")
}

fn with_suite(tests: &str) -> Sandbox {
    let sandbox = Sandbox::godot_project();
    sandbox.write("test/a.gd", format!("extends GdTest\n{tests}"));
    sandbox
}

fn passing() -> Sandbox {
    with_suite("func test_a():\n\tassert_true(true)\nfunc test_b():\n\tassert_true(true)\n")
}
