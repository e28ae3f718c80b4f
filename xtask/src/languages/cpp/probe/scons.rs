//! Runs the project's SConstruct under `site_scons/gdextest_probe.py`, which reports what it declares.

use std::fs::File;

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::{Answer, Caller, Request};
use crate::languages::cpp::context::Context;
use crate::languages::cpp::ledger::{Aspect, Ledger};
use crate::languages::cpp::programs::{self, Environment};

const NAMES: [&str; 6] = ["SConstruct", "Sconstruct", "sconstruct", "SConstruct.py", "Sconstruct.py", "sconstruct.py"];

pub fn find_sconstruct(root: &Utf8Path, ledger: &Ledger) -> Option<Utf8PathBuf> {
    NAMES.iter().map(|name| root.join(name)).find(|path| ledger.is_file(path))
}

/// Whether an SConstruct with this text calls gdextest's SConscript.
pub fn is_wired(sconstruct: &str) -> bool {
    let code: String = sconstruct.lines().filter(|line| !line.trim_start().starts_with('#')).collect();
    code.contains("gdextest/SConscript") || code.contains("\"SConscript\"") && code.contains("gdextest")
}

pub(super) fn ask(context: &Context, request: &Request, script: &Utf8Path, scratch: &Utf8Path) -> Result<Answer> {
    let scons = programs::find_all(context, "scons", &Environment::new()).into_iter().next().context(
        "this project has an SConstruct, but `scons` is not on PATH; install it with `python3 -m pip install scons`",
    )?;
    let answer_file = scratch.join("answer.json");
    let scripts = crate::host::project::unpacked_framework()?.join("site_scons");
    let mut command = programs::command(&[scons.into_string()], &Environment::new(), context.root());
    // A script on standard input leaves the project's root the top directory, and needs no file there.
    command.args(["-Q", "-f", "-"]).stdin(File::open(scripts.join("gdextest_probe_start.py"))?);
    if request.caller == Caller::Scons || is_wired(&context.ledger.text(script)) {
        command.arg("tests=true");
    }
    let settings = serde_json::json!({
        "scripts": scripts,
        "sconstruct": script,
        "answer": answer_file,
        "builds_prerequisites": request.caller == Caller::Executor,
    });
    command.args(&request.arguments).env("GDEXTEST_PROBE", settings.to_string()).env("PYTHONDONTWRITEBYTECODE", "1");
    // Into a pipe, Windows' Python would write its errors in the system's old code page.
    command.env("PYTHONIOENCODING", "utf-8");
    // It may ask for a dry run or a clean.
    command.env_remove("SCONSFLAGS");
    let failure = "SCons failed on the project's SConstruct (its arguments come from `args` in [gdextest.build])";
    programs::run_or(&mut command, failure)?;
    let answer = std::fs::read(&answer_file).context("the SConstruct ended SCons before declaring its targets")?;
    let mut answer: Answer =
        serde_json::from_slice(&answer).context("the SConstruct passes gdextest something that it cannot use")?;
    answer.inputs.push((Aspect::Variable, "PATH".into()));
    Ok(answer)
}
