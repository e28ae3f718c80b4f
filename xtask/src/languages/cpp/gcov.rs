//! The counts of C and C++, from the gcov counters of GCC and Clang.

use std::collections::HashMap;
use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Component, Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::host::process::output_of;
use crate::model::coverage::{FileCoverage, Function};

/// The extension of the file, beside an object, that says where its code writes its counters.
const DESTINATION: &str = "counters";

/// An object file that was compiled with counters.
#[derive(Clone, Debug, Serialize, Deserialize)]
pub struct CountedObject {
    pub object: Utf8PathBuf,
    pub compiler: Utf8PathBuf,
    pub is_clang: bool,
}

/// Call when an object that was compiled as `partial` is moved to `object`. It does nothing without counters.
pub fn keep_notes(partial: &Utf8Path, object: &Utf8Path) -> std::io::Result<()> {
    if !partial.with_extension("gcno").exists() {
        return Ok(());
    }
    std::fs::write(object.with_extension(DESTINATION), partial.with_extension("gcda").as_str())?;
    std::fs::rename(partial.with_extension("gcno"), object.with_extension("gcno"))
}

/// The program that reads a compiler's counters. It has to be of the same version: `g++-13` goes with `gcov-13`.
pub fn find_reader(compiler: &Utf8Path, is_clang: bool) -> Result<std::path::PathBuf> {
    let name = if is_clang { "llvm-cov" } else { "gcov" };
    // Clang knows the one that came with it. Apple's is on no search path.
    if is_clang
        && let Ok(path) = output_of(Command::new(compiler).arg(format!("-print-prog-name={name}")))
        && Utf8Path::new(path.trim()).is_file()
    {
        return Ok(path.trim().into());
    }
    let version = compiler.file_name().and_then(|file| file.rsplit_once('-')).map(|(_, version)| version);
    let names = version.map(|version| format!("{name}-{version}")).into_iter().chain([name.into()]);
    let found = names.filter_map(|name| which::which(name).ok()).next();
    found.with_context(|| format!("the coverage of code built with {compiler} needs `{name}` on the PATH"))
}

/// What the engines wrote below `prefix`. Paths are as the compiler saw them from `root`.
pub fn read(objects: &[CountedObject], prefix: &Utf8Path, root: &Utf8Path) -> Result<Vec<FileCoverage>> {
    let mut readers = HashMap::new();
    for CountedObject { compiler, is_clang, .. } in objects {
        if !readers.contains_key(compiler) {
            readers.insert(compiler, find_reader(compiler, *is_clang)?);
        }
    }
    let read_one = |counted: &CountedObject| {
        let destination = std::fs::read_to_string(counted.object.with_extension(DESTINATION))?;
        // GCC's counters leave out the drive on Windows.
        let parts = Utf8Path::new(&destination).components();
        let data = prefix.join(Utf8PathBuf::from_iter(parts.filter(|part| matches!(part, Utf8Component::Normal(_)))));
        std::fs::create_dir_all(data.parent().expect("it is below the prefix"))?;
        std::fs::copy(counted.object.with_extension("gcno"), data.with_extension("gcno"))?;
        let mut command = Command::new(&readers[&counted.compiler]);
        command.args(if counted.is_clang { ["gcov", "-c"].as_slice() } else { &["--json-format"] });
        let output = output_of(command.args(["-b", "-t"]).arg(&data).current_dir(root))?;
        if counted.is_clang { Ok(parse_listing(&output)) } else { parse_json(&output) }
    };
    let explained = |counted: &CountedObject| {
        read_one(counted).with_context(|| format!("cannot read the coverage counters of {}", counted.object))
    };
    Ok(objects.par_iter().map(explained).collect::<Result<Vec<_>>>()?.concat())
}

#[derive(Deserialize)]
struct Report {
    files: Vec<ReportedFile>,
}

#[derive(Deserialize)]
struct ReportedFile {
    file: Utf8PathBuf,
    /// A template's lines come once for each instance.
    lines: Vec<ReportedLine>,
    functions: Vec<ReportedFunction>,
}

#[derive(Deserialize)]
struct ReportedLine {
    line_number: u32,
    count: u64,
    branches: Vec<ReportedBranch>,
}

#[derive(Deserialize)]
struct ReportedBranch {
    count: u64,
    throw: bool,
}

#[derive(Deserialize)]
struct ReportedFunction {
    name: String,
    start_line: u32,
    execution_count: u64,
}

/// Only GCC's JSON says of every branch whether it is that of an exception.
fn parse_json(json: &str) -> Result<Vec<FileCoverage>> {
    let convert = |reported: ReportedFile| {
        let mut file = FileCoverage::new(reported.file);
        for ReportedLine { line_number, count, branches } in reported.lines {
            *file.lines.entry(line_number).or_default() += count;
            // A call that may throw has a pair of branches, and is no decision of the programmer's.
            let is_of_call = |index: usize| branches[index..].iter().take(2).any(|branch| branch.throw);
            let ways = (0..branches.len()).filter(|index| !is_of_call(*index)).map(|index| branches[index].count);
            file.add_branches(line_number, &Vec::from_iter(ways));
        }
        for ReportedFunction { name, start_line, execution_count } in reported.functions {
            add_function(&mut file, start_line, &name, execution_count);
        }
        file
    };
    Ok(serde_json::from_str::<Report>(json)?.files.into_iter().map(convert).collect())
}

/// Each line of the source is listed as `count:line:text`, after its functions and before its branches. Line 0 holds
/// the headers.
fn parse_listing(listing: &str) -> Vec<FileCoverage> {
    let mut files: Vec<FileCoverage> = Vec::new();
    let mut line = 0;
    for row in listing.lines() {
        if let Some((_, path)) = row.trim_start().strip_prefix("-:    0:").and_then(|it| it.split_once("Source:")) {
            files.push(FileCoverage::new(path));
        }
        let Some(file) = files.last_mut() else { continue };
        match row.split_whitespace().collect::<Vec<_>>()[..] {
            ["function", name, "called", calls, ..] => add_function(file, line + 1, name, calls.parse().unwrap_or(0)),
            ["branch", _, _, count, ..] => file.branches.entry(line).or_default().push(count.parse().unwrap_or(0)),
            _ => {
                let [count, number, _] = row.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
                line = number.trim().parse().unwrap_or(line);
                let count = count.trim().trim_end_matches('*').replace("#####", "0");
                file.lines.extend(count.parse().ok().map(|count| (line, count)));
            }
        }
    }
    files
}

fn add_function(file: &mut FileCoverage, line: u32, symbol: &str, calls: u64) {
    let is_compilers_own = ["_GLOBAL__sub_", "__static_initialization_", "__cxx_global_", "__tcf_"];
    if !is_compilers_own.iter().any(|name| symbol.contains(name)) {
        let name = addr2line::demangle_auto(symbol.into(), None).into_owned();
        file.add_function(line, Function { name, calls });
    }
}

#[cfg(all(test, unix))]
mod tests {
    use std::os::unix::fs::PermissionsExt;

    use super::*;

    #[test]
    fn clang_is_asked_for_its_own_reader() {
        let dir = tempfile::tempdir().unwrap();
        let (compiler, reader) = (dir.path().join("c++"), dir.path().join("llvm-cov"));
        std::fs::write(&reader, "").unwrap();
        std::fs::write(&compiler, format!("#!/bin/sh\necho '{}'\n", reader.display())).unwrap();
        std::fs::set_permissions(&compiler, PermissionsExt::from_mode(0o755)).unwrap();
        assert_eq!(find_reader(compiler.as_path().try_into().unwrap(), true).unwrap(), reader);
    }
}
