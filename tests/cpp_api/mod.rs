//! The C++ test API, its two ways to run, and its fixture.

mod corpus;
mod fixture;
mod godot_cpp;
mod helpers;
mod host;
mod hosted;
#[cfg(unix)]
mod standalone;
mod suites;

use std::path::Path;

use crate::support::{Run, Sandbox, godot, private_home};

/// Runs a fixture without the tool, and reads its results.
fn run_by_hand(sandbox: &Sandbox, fixture: &str, before: &[&str], after: &[&str], environment: &[(&str, &str)]) -> Run {
    let home = tempfile::tempdir().unwrap();
    let json = home.path().join("results.json");
    let mut command = sandbox.program(godot());
    command.args(["--headless", "--path", fixture]).args(before);
    command.arg("--").arg(format!("--gdextest-json={}", json.display())).args(after).envs(environment.iter().copied());
    let run = Run::of_engine(command.envs(private_home(home.path())));
    Run { json: read_json(&json), ..run }
}

fn read_json(path: &Path) -> serde_json::Value {
    std::fs::read(path).map(|bytes| serde_json::from_slice(&bytes).unwrap()).unwrap_or_default()
}
