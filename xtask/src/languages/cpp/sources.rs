//! Finds source files and headers.

use std::collections::BTreeSet;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};

use super::ledger::Ledger;
use super::paths;
use crate::host::disk::{is_same_file, real_path};
use crate::host::project::Project;

pub const DEFAULT_SUITES: &str = "tests/**/*.{cpp,cc,cxx}";

pub fn is_source(path: &Utf8Path) -> bool {
    matches!(path.extension(), Some("c" | "cpp" | "cc" | "cxx"))
}

/// False for C, and for Objective-C, which is compiled with the flags of C.
pub fn is_cxx(source: &Utf8Path) -> bool {
    !matches!(source.extension(), Some("c" | "m"))
}

/// Whether `dir` is a checkout of godot-cpp.
pub fn is_godot_cpp(dir: impl AsRef<std::path::Path>) -> bool {
    dir.as_ref().join("binding_generator.py").is_file()
}

/// The C and C++ files that `pattern` matches and the config does not exclude.
pub fn matching(project: &Project, ledger: &Ledger, pattern: &str) -> Result<BTreeSet<Utf8PathBuf>> {
    let (base, rest) = split_pattern(&project.root, pattern);
    let files = if rest.is_empty() {
        if ledger.is_file(&base) { vec![base] } else { Vec::new() }
    } else {
        let depth = if rest.contains("**") { usize::MAX } else { rest.matches('/').count() };
        let mut files = files_below(ledger, &base, depth, &project.root.join(&project.config.build_dir));
        files.retain(|file| is_source(file));
        if !files.is_empty() {
            let glob = matcher(&rest)?;
            files.retain(|file| file.strip_prefix(&base).is_ok_and(|relative| glob.is_match(relative)));
        }
        files
    };
    let is_excluded = exclusion(project)?;
    Ok(files.into_iter().filter(|file| is_source(file) && !is_excluded(file)).collect())
}

/// The union of patterns that must each match something.
pub fn explicit(project: &Project, ledger: &Ledger, patterns: &[String]) -> Result<BTreeSet<Utf8PathBuf>> {
    let mut all = BTreeSet::new();
    for pattern in patterns {
        let files = matching(project, ledger, pattern)?;
        ensure!(!files.is_empty(), "sources pattern matched no C++ files: \"{pattern}\"; check [gdextest.tests]");
        all.extend(files);
    }
    Ok(all)
}

/// Tells whether `[gdextest.tests] exclude` names a file or a directory above it.
pub fn exclusion(project: &Project) -> Result<impl Fn(&Utf8Path) -> bool + use<>> {
    any_of(project, &project.config.tests.exclude)
}

/// Tells whether one of `patterns` names a file or a directory above it.
pub fn any_of(project: &Project, patterns: &[String]) -> Result<impl Fn(&Utf8Path) -> bool + use<>> {
    let compile = |pattern: &String| {
        let (base, rest) = split_pattern(&project.root, pattern);
        Ok((base, if rest.is_empty() { None } else { Some(matcher(&rest)?) }))
    };
    let patterns = patterns.iter().map(compile).collect::<Result<Vec<_>>>()?;
    Ok(move |file: &Utf8Path| {
        patterns.iter().any(|(base, glob)| {
            let Ok(relative) = file.strip_prefix(base) else { return false };
            glob.as_ref().is_none_or(|glob| relative.ancestors().any(|part| glob.is_match(part)))
        })
    })
}

/// The directory before the first wildcard, and the rest.
pub fn split_pattern(root: &Utf8Path, pattern: &str) -> (Utf8PathBuf, String) {
    let pattern = pattern.replace('\\', "/");
    let Some(wildcard) = pattern.find(['*', '?', '[', '{']) else { return (paths::absolute(root, pattern), "".into()) };
    let (base, rest) = pattern.split_at(pattern[..wildcard].rfind('/').map_or(0, |slash| slash + 1));
    (paths::absolute(root, base), rest.trim_end_matches('/').into())
}

fn matcher(pattern: &str) -> Result<globset::GlobMatcher> {
    let glob = globset::GlobBuilder::new(pattern).literal_separator(true).build();
    Ok(glob.context("a pattern in [gdextest.tests] is not a valid glob")?.compile_matcher())
}

/// The files in `dir` and up to `depth` directories below it, except in `skipped` and in checkouts of gdextest.
pub fn files_below(ledger: &Ledger, dir: &Utf8Path, depth: usize, skipped: &Utf8Path) -> Vec<Utf8PathBuf> {
    let leads_back = |link: &Utf8Path| {
        link.is_symlink()
            && real_path(link).is_ok_and(|target| dir.ancestors().any(|above| is_same_file(above, &target)))
    };
    let mut files = Vec::new();
    for (name, is_dir) in ledger.listing(dir).entries.iter() {
        let path = dir.join(name);
        if !is_dir {
            files.push(path);
        } else if depth > 0 && path != skipped && !leads_back(&path) && !is_gdextest(ledger, &path) {
            files.extend(files_below(ledger, &path, depth - 1, skipped));
        }
    }
    files
}

fn is_gdextest(ledger: &Ledger, dir: &Utf8Path) -> bool {
    ledger.listing(dir).has("include") && ledger.listing(&dir.join("include")).has("gdextest")
}

/// A source that compiles `files` as one.
pub fn unity_text(files: &[Utf8PathBuf]) -> String {
    let includes: String = files.iter().map(|file| format!("#include \"{}\"\n", paths::with_slashes(file))).collect();
    // The paths may hold the user's name. Without a byte order mark, MSVC would read it in the system's code page.
    format!("\u{feff}{includes}")
}

/// The file that `#include "name"` finds in `dir`.
pub fn find_in(ledger: &Ledger, dir: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
    let mut path = dir.to_owned();
    let mut is_dir = true;
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".") {
        (path, is_dir) = match part {
            ".." => (paths::absolute(&path, part), true),
            _ if is_dir => ledger.listing(&path).find(part).map(|(name, is_dir)| (path.join(name), is_dir))?,
            _ => return None,
        };
    }
    if is_dir { None } else { Some(path) }
}
