//! Finds and runs the programs of a build.

use std::collections::BTreeMap;
use std::process::{Command, Stdio};

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::context::Context;
use crate::host::disk::real_path;

pub type Environment = BTreeMap<String, String>;

/// Such as `cl` for `C:/VS/CL.exe`.
pub fn stem(program: &str) -> String {
    Utf8Path::new(program).file_stem().unwrap_or_default().to_lowercase()
}

/// Every program that `name` could mean, in the order of the search path.
pub fn find_all(context: &Context, name: &str, environment: &Environment) -> Vec<Utf8PathBuf> {
    let path = variable_of(context, environment, "PATH");
    let found = which::which_in_all(name, path, context.root()).into_iter().flatten();
    let mut programs: Vec<Utf8PathBuf> = found.filter_map(|path| path.try_into().ok()).collect();
    let mut real_paths = std::collections::HashSet::new();
    programs.retain(|program| real_paths.insert(real_path(program).ok()));
    programs
}

/// The first Python on the search path that runs. Windows has a `python3` that only opens its app store.
pub fn find_python() -> Option<Utf8PathBuf> {
    let found = ["python3", "python"].into_iter().flat_map(|name| which::which_all(name).into_iter().flatten());
    let runs = |python: &Utf8PathBuf| run(Command::new(python).arg("--version")).is_ok_and(|(succeeded, _)| succeeded);
    found.filter_map(|path| path.try_into().ok()).find(runs)
}

/// The value that a program sees when `environment` is added to the tool's own.
pub fn variable_of(context: &Context, environment: &Environment, name: &str) -> Option<String> {
    environment.get(name).cloned().or(context.ledger.variable(name))
}

pub fn command(words: &[String], environment: &Environment, dir: &Utf8Path) -> Command {
    let mut command = Command::new(&words[0]);
    // Compilers take the directory for their debug information from PWD. MSVC's messages are read in English.
    command.args(&words[1..]).current_dir(dir).env("PWD", dir).env("VSLANG", "1033").envs(environment);
    command.stdin(Stdio::null());
    command
}

/// Whether the program succeeded, and all that it printed.
pub fn run(command: &mut Command) -> Result<(bool, String)> {
    let output = command.output().with_context(|| format!("cannot start {}", command.get_program().display()))?;
    Ok((output.status.success(), String::from_utf8_lossy(&[output.stdout, output.stderr].concat()).into_owned()))
}

/// Fails with `what` and the program's whole output.
pub fn run_or(command: &mut Command, what: &str) -> Result<()> {
    let (succeeded, output) = run(command)?;
    anyhow::ensure!(succeeded, "{what}:\n{}", output.trim_end());
    Ok(())
}
