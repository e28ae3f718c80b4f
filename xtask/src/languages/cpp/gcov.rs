//! Line counts of C and C++, from the gcov counters of GCC and Clang.

use std::collections::BTreeMap;
use std::process::Command;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use rayon::prelude::*;
use serde::{Deserialize, Serialize};

use crate::host::process::output_of;
use crate::model::results::FileCoverage;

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
    let version = compiler.file_name().and_then(|file| file.rsplit_once('-')).map(|(_, version)| version);
    let names = version.map(|version| format!("{name}-{version}")).into_iter().chain([name.into()]);
    let found = names.filter_map(|name| which::which(name).ok()).next();
    found.with_context(|| format!("the coverage of code built with {compiler} needs `{name}` on the PATH"))
}

/// What the engines wrote below `prefix`. Paths are as the compiler saw them from `root`.
pub fn read(objects: &[CountedObject], prefix: &Utf8Path, root: &Utf8Path) -> Result<Vec<FileCoverage>> {
    let read_one = |counted: &CountedObject| {
        let destination = std::fs::read_to_string(counted.object.with_extension(DESTINATION))?;
        let data = Utf8PathBuf::from(format!("{prefix}{destination}"));
        std::fs::create_dir_all(data.parent().expect("it is below the prefix"))?;
        std::fs::copy(counted.object.with_extension("gcno"), data.with_extension("gcno"))?;
        let mut command = Command::new(find_reader(&counted.compiler, counted.is_clang)?);
        if counted.is_clang {
            command.arg("gcov");
        }
        anyhow::Ok(parse(&output_of(command.arg("-t").arg(&data).current_dir(root))?))
    };
    let explained = |counted: &CountedObject| {
        read_one(counted).with_context(|| format!("cannot read the coverage counters of {}", counted.object))
    };
    Ok(objects.par_iter().map(explained).collect::<Result<Vec<_>>>()?.concat())
}

/// Each line of gcov's listing is `count:line:text`, and line 0 holds the headers.
fn parse(listing: &str) -> Vec<FileCoverage> {
    let mut files: Vec<FileCoverage> = Vec::new();
    for row in listing.lines() {
        let [count, line, text] = row.splitn(3, ':').collect::<Vec<_>>()[..] else { continue };
        let count = match count.trim().trim_end_matches('*') {
            "#####" | "=====" => Some(0),
            number => number.parse().ok(),
        };
        match (line.trim().parse::<u32>(), text.strip_prefix("Source:"), count, files.last_mut()) {
            (Ok(0), Some(path), ..) => files.push(FileCoverage { path: path.into(), lines: BTreeMap::new() }),
            // A template's lines come again for each instance, after their sums.
            (Ok(line @ 1..), _, Some(count), Some(file)) => _ = file.lines.entry(line).or_insert(count),
            _ => {}
        }
    }
    files
}
