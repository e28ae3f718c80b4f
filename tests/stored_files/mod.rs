//! Reports, archives and selections neither go stale nor harm files.

mod archives;
mod changed_only;
mod earlier_version;
mod mutants;
mod overwriting;
mod shards;

use crate::support::Sandbox;

/// A suite with one test, which checks that `actual` is 1.
fn suite(actual: &str) -> String {
    format!("extends GdTest\nfunc test_it():\n\tassert_eq({actual}, 1)\n")
}

fn passing() -> Sandbox {
    let project = Sandbox::godot_project();
    project.write("test/a.gd", suite("1"));
    project
}
