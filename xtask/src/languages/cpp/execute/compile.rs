//! Runs the compiler once, and finds out which files it read.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::Header;
use super::{Kind, Step, header_list};
use crate::languages::cpp::programs;
use crate::languages::cpp::toolchain::Family;
use crate::languages::cpp::{command_line, gcov, paths};
use crate::model::status;

/// Writes the step's output, and returns the source and every header.
pub fn compile(
    root: &Utf8Path,
    step: &Step,
    header: Option<&Header>,
    scratch: &Utf8Path,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let partial = scratch.join(step.output.file_name().context("an output has a name")?);
    let list = scratch.join("inputs.d");
    let attempt = |header: Option<&Header>| {
        let words = command_line::compile(root, &step.compiler, &step.flags, &step.source, &partial);
        let mut command = step.compiler.compile_command(root);
        command.args(header_list::flags(&step.compiler, &list)).args(precompilation_flags(step, header));
        programs::run(command.args(words))
    };
    let (mut succeeded, mut output) = attempt(header)?;
    if !succeeded && header.is_some() && could_be_caused_by_header(&output) {
        (succeeded, output) = attempt(None)?;
    }
    // MSVC echoes the name of the file.
    let messages = Vec::from_iter(output.lines().filter(|line| Some(*line) != step.source.file_name())).join("\n");
    if !succeeded {
        bail!("{} does not compile:\n{}", step.name, messages.trim_end());
    }
    if !messages.trim().is_empty() {
        status::note(format_args!("while compiling {}:\n{}", step.name, messages.trim_end()));
    }
    let inputs = header_list::read(&step.compiler, &list)
        .with_context(|| format!("{} did not list the headers of {}", step.compiler.words[0], step.name))?;
    (gcov::keep_notes(&partial, &step.output).and_then(|()| std::fs::rename(&partial, &step.output)))
        .with_context(|| format!("cannot write {}", step.output))?;
    Ok(inputs.iter().map(|input| paths::absolute(root, input)).chain([step.source.clone()]).collect())
}

fn precompilation_flags<'a>(step: &Step, header: Option<&'a Header>) -> Vec<&'a str> {
    let mut flags = Vec::from_iter(header.iter().flat_map(|header| ["-include", header.source.as_str()]));
    if header.is_some() && step.compiler.family == Family::Gcc {
        // The header was compiled with this macro. `-Wno-deprecated` drops it, and GCC would silently ignore the header.
        flags.push("-D__DEPRECATED");
    }
    if step.kind == Kind::Header {
        flags.extend(["-x", "c++-header"]);
    }
    if step.kind == Kind::Header && step.compiler.family == Family::Clang {
        flags.extend(["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]);
    }
    flags
}

/// The precompiled header declares more than the file includes, which may clash with the file's own names. It cannot
/// be why a name or a file is missing.
fn could_be_caused_by_header(output: &str) -> bool {
    let first_error = output.lines().find(|line| line.contains("error")).unwrap_or_default();
    let missing = ["not declared", "undeclared", "no member named", "No such file", "file not found"];
    !missing.iter().any(|text| first_error.contains(text))
}
