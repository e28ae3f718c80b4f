//! Which of the project's files may hold its tests, and which belong to someone else.

use anyhow::Result;
use camino::Utf8Path;
use rayon::prelude::*;
use regex::Regex;

use super::definitions::{OUR_MACROS, wrappers_in};
use crate::host::project::{Project, is_in_test_folder};
use crate::languages::cpp::hosted::is_framework_file;
use crate::languages::cpp::{scanner, sources};

/// A file that holds none of these includes neither doctest, GoogleTest nor Catch2.
pub const HOSTED_HEADER_WORDS: [&str; 6] =
    ["doctest.h", "gtest/", "gmock/", "catch2/", "catch.hpp", "catch_amalgamated"];

/// The project's own C and C++ files whose text holds one of `words`, with that text.
pub fn files_with<'a>(project: &'a Project, words: &[&str]) -> Result<Vec<(&'a Utf8Path, String)>> {
    let is_excluded = sources::exclusion(project)?;
    let files = project.source_files().iter().filter(|file| {
        let is_native = !file.is_script() && file.path.extension() != Some("rs");
        is_native && file.foreign_folder.is_none() && !file.is_behind_link && !is_excluded(&file.path)
    });
    let any_word = Regex::new(&words.iter().map(|word| regex::escape(word)).collect::<Vec<_>>().join("|"))?;
    let read = |path: &'a Utf8Path| {
        let text = String::from_utf8_lossy(&std::fs::read(path).ok()?).trim_start_matches('\u{feff}').to_owned();
        if any_word.is_match(&text) { Some((path, text)) } else { None }
    };
    Ok(files.map(|file| file.path.as_path()).collect::<Vec<_>>().into_par_iter().filter_map(read).collect())
}

/// The project's own macros that define a test for another framework.
pub fn wrappers(project: &Project) -> Result<Vec<String>> {
    let mut files = files_with(project, &["TEST", "SCENARIO"])?;
    files.retain(|(path, text)| includes_hosted(text) && !is_vendored(project, path, text));
    Ok(files.iter().flat_map(|(_, text)| wrappers_in(text)).collect())
}

pub fn includes_hosted(text: &str) -> bool {
    HOSTED_HEADER_WORDS.iter().any(|word| text.contains(word)) && scanner::scan(text).mentions.other_framework
}

/// Whether the file holds tests of the project's other form, a module of the engine. Only an engine that is compiled
/// with that module can run them, and Godot's build takes them from `tests/` beside the module's `SCsub`.
pub fn is_for_engine_module(project: &Project, path: &Utf8Path, text: &str) -> bool {
    let mut folders = path.ancestors().take_while(|dir| dir.starts_with(&project.root));
    let is_in_module = folders.any(|dir| {
        dir.ends_with("tests") && dir.with_file_name("SCsub").is_file() && dir.with_file_name("config.py").is_file()
    });
    is_in_module
        && !includes_hosted(text)
        && !OUR_MACROS.iter().any(|word| text.contains(word))
        && (!sources::is_source(path) || text.contains("tests/test_macros.h"))
}

/// A framework's own file, or part of a library that was copied in with its licence.
pub fn is_vendored(project: &Project, path: &Utf8Path, text: &str) -> bool {
    is_framework_file(path, text) || licensed_folder(project, path).is_some()
}

/// The folder of the library that `path` belongs to. A test folder is none, whatever licence lies beside its framework.
pub fn licensed_folder<'a>(project: &Project, path: &'a Utf8Path) -> Option<&'a Utf8Path> {
    let holds_project = |dir: &Utf8Path| project.godot_dirs.iter().chain([&project.root]).any(|it| it.starts_with(dir));
    let has_licence =
        |dir: &Utf8Path| ["LICENSE", "LICENSE.txt", "LICENSE.md", "COPYING"].iter().any(|name| dir.join(name).exists());
    let is_test_folder =
        |dir: &Utf8Path| is_in_test_folder(&Utf8Path::new(dir.file_name().unwrap_or_default()).join("any"));
    let mut folders = path.ancestors().skip(1).take_while(|dir| !holds_project(dir));
    folders.find(|dir| has_licence(dir) && !is_test_folder(dir))
}
