//! Runs the compiler once, and finds out which files it read.

use std::collections::BTreeSet;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};

use super::schedule::Header;
use super::{Kind, Step};
use crate::host::depfile;
use crate::languages::cpp::toolchain::{self, Family};
use crate::languages::cpp::{command_line, gcov, paths};
use crate::model::status;

const MSVC_INCLUDE_NOTE: &str = "Note: including file:";

/// Writes the step's output, and returns the source and every header.
pub fn compile(
    root: &Utf8Path,
    step: &Step,
    header: Option<&Header>,
    scratch: &Utf8Path,
) -> Result<BTreeSet<Utf8PathBuf>> {
    let partial = scratch.join(step.output.file_name().context("an output has a name")?);
    let depfile = scratch.join("inputs.d");
    let attempt = |header: Option<&Header>| {
        let words = command_line::compile(root, &step.compiler, &step.flags, &step.source, &partial);
        toolchain::run(step.compiler.compile_command(root).args(own_flags(step, header, &depfile)).args(words))
    };
    let (mut succeeded, mut output) = attempt(header)?;
    if !succeeded && header.is_some() && could_be_caused_by_header(&output) {
        (succeeded, output) = attempt(None)?;
    }
    let (noted, messages) = split_include_notes(&output, &step.source);
    if !succeeded {
        bail!("{} does not compile:\n{}", step.name, messages.trim_end());
    }
    if !messages.trim().is_empty() {
        status::note(format_args!("while compiling {}:\n{}", step.name, messages.trim_end()));
    }
    let inputs = if step.compiler.family == Family::Msvc {
        noted
    } else {
        depfile::of_compiler(&std::fs::read_to_string(depfile)?)?
    };
    (gcov::keep_notes(&partial, &step.output).and_then(|()| std::fs::rename(&partial, &step.output)))
        .with_context(|| format!("cannot write {}", step.output))?;
    Ok(inputs.iter().map(|input| paths::absolute(root, input)).chain([step.source.clone()]).collect())
}

/// The flags that concern the precompiled header and the list of headers.
fn own_flags<'a>(step: &Step, header: Option<&'a Header>, depfile: &'a Utf8Path) -> Vec<&'a str> {
    let mut flags = match step.compiler.family {
        Family::Msvc => vec!["/showIncludes"],
        Family::Gcc | Family::Clang => vec!["-MD", "-MF", depfile.as_str(), "-MT", "output"],
    };
    flags.extend(header.iter().flat_map(|header| ["-include", header.source.as_str()]));
    if step.kind == Kind::Header {
        flags.extend(["-x", "c++-header"]);
    }
    if step.kind == Kind::Header && step.compiler.family == Family::Clang {
        flags.extend(["-fpch-instantiate-templates", "-Xclang", "-fno-pch-timestamp"]);
    }
    flags
}

/// The header declares more than the file asked for. A name that is missing is no such clash.
fn could_be_caused_by_header(output: &str) -> bool {
    let first_error = output.lines().find(|line| line.contains("error")).unwrap_or_default();
    let missing = ["not declared", "undeclared", "no member named", "No such file", "file not found"];
    !missing.iter().any(|text| first_error.contains(text))
}

/// Separates MSVC's list of headers, and its echo of the file's name, from the messages for the user.
fn split_include_notes(output: &str, source: &Utf8Path) -> (Vec<String>, String) {
    let (notes, messages): (Vec<_>, Vec<_>) = output.lines().partition(|line| line.starts_with(MSVC_INCLUDE_NOTE));
    let messages: Vec<_> = messages.into_iter().filter(|line| Some(*line) != source.file_name()).collect();
    (notes.iter().map(|note| note[MSVC_INCLUDE_NOTE.len()..].trim().to_owned()).collect(), messages.join("\n"))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn msvc_notes_become_inputs_and_the_rest_stays() {
        let output = "a.cpp\r\nNote: including file:  C:\\a b\\c.h\r\na.cpp(3): warning C4100\r\n";
        let (inputs, messages) = split_include_notes(output, "src/a.cpp".into());
        assert_eq!((inputs, messages.as_str()), (vec!["C:\\a b\\c.h".to_owned()], "a.cpp(3): warning C4100"));
    }
}
