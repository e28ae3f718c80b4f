//! `gdextest check`.

mod extensions;
mod files;

use std::process::Command;

use crate::support::{Run, Sandbox};

fn check(project: &Sandbox, arguments: &[&str]) -> Run {
    check_with(project, arguments, |_| {})
}

fn check_with(project: &Sandbox, arguments: &[&str], adjust: impl FnOnce(&mut Command)) -> Run {
    let json = tempfile::NamedTempFile::new().unwrap().into_temp_path();
    let mut command = project.command(&["check", "--json", json.to_str().unwrap()]);
    adjust(command.args(arguments));
    let run = Run::of(&mut command);
    let json = std::fs::read(&json).ok().map(|bytes| serde_json::from_slice(&bytes).unwrap());
    Run { json: json.unwrap_or_default(), ..run }
}

#[track_caller]
fn edit(project: &Sandbox, file: &str, old: &str, new: &str) {
    let text = project.read(file);
    assert!(text.contains(old), "no {old:?} in {text}");
    project.write(file, text.replace(old, new));
}
