//! Wires an SConstruct: the call of the SConscript, an entry and a first suite.

use std::process::Command;

use anyhow::{Context, Result, ensure};
use camino::Utf8PathBuf;

use crate::host::process::output_of;
use crate::host::project::Project;
use crate::languages::cpp;
use crate::model::embedded;

const SCONSCRIPT: &str = "extern/gdextest/SConscript";
const STARTERS: [(&str, &str); 2] =
    [("testsupport/entry.cpp", "templates/scaffold/entry.cpp"), ("tests/smoke.cpp", "templates/scaffold/smoke.cpp")];

/// The text that each file should have. Empty for a project without an SConstruct.
pub fn files(project: &Project, force: bool) -> Result<Vec<(Utf8PathBuf, String)>> {
    let Some(path) = cpp::sconstruct(project) else { return Ok(Vec::new()) };
    let mut script = std::fs::read_to_string(&path).with_context(|| format!("cannot read {path}"))?;
    let mut files = Vec::new();
    if !cpp::is_wired(&script) {
        script = wired(&script);
        check_syntax(&script)?;
    }
    // With an installed tool and no submodule, this one file is all that SCons needs.
    if script.contains(SCONSCRIPT) && !project.root.join(SCONSCRIPT).exists() {
        let submodules = std::fs::read_to_string(project.root.join(".gitmodules")).unwrap_or_default();
        ensure!(!submodules.contains("extern/gdextest"), "extern/gdextest is empty; run `git submodule update --init`");
        files.push((project.root.join(SCONSCRIPT), embedded::text("SConscript").to_owned()));
    }
    for (name, template) in STARTERS {
        if force || !project.root.join(name).exists() {
            files.push((project.root.join(name), embedded::text(template).to_owned()));
        }
    }
    // The SConstruct is written last, so that after a failure it never names a missing file.
    files.push((path, script));
    Ok(files)
}

fn wired(script: &str) -> String {
    let has_env = script.lines().any(|line| line.split_once('=').is_some_and(|(name, _)| name.trim_end() == "env"));
    let call = embedded::text("templates/scaffold/SConstruct.append");
    let call = if has_env { call.to_owned() } else { call.replace("\"env\": env, ", "") };
    format!("{script}{}\n{call}", if script.is_empty() || script.ends_with('\n') { "" } else { "\n" })
}

fn check_syntax(script: &str) -> Result<()> {
    // SCons may come with a Python of its own.
    let Some(python) = cpp::programs::find_python() else { return Ok(()) };
    let dir = tempfile::tempdir()?;
    std::fs::write(dir.path().join("SConstruct"), script)?;
    output_of(Command::new(python).args(["-m", "py_compile", "SConstruct"]).current_dir(&dir))
        .context("the SConstruct would not be valid Python, so nothing was written")?;
    Ok(())
}
