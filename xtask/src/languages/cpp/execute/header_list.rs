//! Has a compiler write down the headers that it reads.
//!
//! MSVC's `/showIncludes` would not do: its notes are in the user's language and in the console's code page.

use anyhow::{Context, Result};
use camino::Utf8Path;

use crate::host::depfile;
use crate::host::disk::real_path;
use crate::languages::cpp::toolchain::{Compiler, Family};

pub fn flags(compiler: &Compiler, list: &Utf8Path) -> Vec<String> {
    match compiler.family {
        Family::Msvc if compiler.is_clang_cl => {
            vec!["-clang:-MD".into(), format!("-clang:-MF{list}"), "-clang:-MToutput".into()]
        }
        Family::Msvc => vec!["/sourceDependencies".into(), list.to_string()],
        Family::Gcc | Family::Clang => ["-MD", "-MF", list.as_str(), "-MT", "output"].map(String::from).into(),
    }
}

pub fn read(compiler: &Compiler, list: &Utf8Path) -> Result<Vec<String>> {
    let text = std::fs::read_to_string(list)?;
    if compiler.family == Family::Msvc && !compiler.is_clang_cl { of_msvc(&text) } else { depfile::of_compiler(&text) }
}

fn of_msvc(json: &str) -> Result<Vec<String>> {
    let report: serde_json::Value = serde_json::from_str(json.trim_start_matches('\u{feff}'))?;
    let headers = report["Data"]["Includes"].as_array().context("the report has no `Includes`")?;
    // MSVC writes paths in lower case, and those would not be recognised as the project's.
    let as_on_disk = |header: &str| real_path(header).map_or_else(|_| header.to_owned(), String::from);
    Ok(headers.iter().filter_map(|header| header.as_str()).map(as_on_disk).collect())
}
