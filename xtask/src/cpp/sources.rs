//! Finds source files, and reads from their text what planning needs to know.

use std::collections::{BTreeSet, HashMap, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use anyhow::{Context, Result, ensure};
use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::ledger::Ledger;
use super::paths;
use crate::project::Project;

pub const DEFAULT_SUITES: &str = "tests/**/*.{cpp,cc,cxx}";
const OTHER_FRAMEWORKS: [&str; 4] = ["doctest", "gtest/", "catch2/", "catch.hpp"];

pub fn is_source(path: &Utf8Path) -> bool {
    matches!(path.extension(), Some("c" | "cpp" | "cc" | "cxx"))
}

/// The C and C++ files that `pattern` matches and the config does not exclude.
pub fn matching(project: &Project, ledger: &Ledger, pattern: &str) -> Result<BTreeSet<Utf8PathBuf>> {
    let (base, rest) = split_pattern(&project.root, pattern);
    let files = if rest.is_empty() {
        Vec::from_iter(ledger.is_file(&base).then_some(base))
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
pub fn exclusion(project: &Project) -> Result<impl Fn(&Utf8Path) -> bool> {
    let compile = |pattern: &String| {
        let (base, rest) = split_pattern(&project.root, pattern);
        Ok((base, if rest.is_empty() { None } else { Some(matcher(&rest)?) }))
    };
    let patterns = project.config.tests.exclude.iter().map(compile).collect::<Result<Vec<_>>>()?;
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

/// The files in `dir` and up to `depth` directories below it, except in `skipped`.
pub fn files_below(ledger: &Ledger, dir: &Utf8Path, depth: usize, skipped: &Utf8Path) -> Vec<Utf8PathBuf> {
    let leads_back = |link: &Utf8Path| {
        link.is_symlink()
            && link.canonicalize_utf8().is_ok_and(|target| {
                dir.ancestors().any(|above| above.canonicalize_utf8().is_ok_and(|above| above == target))
            })
    };
    let mut files = Vec::new();
    for (name, is_dir) in ledger.listing(dir).iter() {
        let path = dir.join(name);
        if !is_dir {
            files.push(path);
        } else if depth > 0 && path != skipped && !leads_back(&path) {
            files.extend(files_below(ledger, &path, depth - 1, skipped));
        }
    }
    files
}

/// What a source and the project's headers that it includes mention. A guess: it evaluates no `#if`.
#[derive(Clone, Copy, Debug, Default)]
pub struct Mentions {
    pub godot_cpp: bool,
    /// One of its macros or headers.
    pub gdextest: bool,
    pub framework_header: bool,
    pub other_framework: bool,
    pub adapter: bool,
    /// A `#define` comes before an `#include` in the source itself, and may configure it.
    pub early_define: bool,
}

#[derive(Default)]
struct Scanned {
    includes: Vec<String>,
    mentions: Mentions,
    entry_symbols: Vec<String>,
}

pub struct Scanner<'a> {
    ledger: &'a Ledger,
    files: HashMap<Utf8PathBuf, Rc<Scanned>>,
    /// The source files that some scanned file includes.
    pub included_sources: HashSet<Utf8PathBuf>,
}

impl<'a> Scanner<'a> {
    pub fn new(ledger: &'a Ledger) -> Scanner<'a> {
        Scanner { ledger, files: HashMap::new(), included_sources: HashSet::new() }
    }

    pub fn mentions(&mut self, source: &Utf8Path, include_dirs: &[Utf8PathBuf]) -> Mentions {
        let mut all = self.scan(source).mentions;
        let mut visited = HashSet::new();
        let mut pending = vec![source.to_owned()];
        while let Some(file) = pending.pop() {
            let scanned = self.scan(&file);
            all.godot_cpp |= scanned.mentions.godot_cpp;
            all.gdextest |= scanned.mentions.gdextest;
            all.framework_header |= scanned.mentions.framework_header;
            all.other_framework |= scanned.mentions.other_framework;
            all.adapter |= scanned.mentions.adapter;
            for name in &scanned.includes {
                let dirs = file.parent().into_iter().chain(include_dirs.iter().map(Utf8PathBuf::as_path));
                let header = dirs.filter_map(|dir| find_in(self.ledger, dir, name)).next();
                pending.extend(header.filter(|header| visited.insert(header.clone())));
            }
        }
        self.included_sources.extend(visited.into_iter().filter(|file| is_source(file)));
        all
    }

    /// The GDExtension entry functions that `source` defines.
    pub fn entry_symbols(&mut self, source: &Utf8Path) -> Vec<String> {
        self.scan(source).entry_symbols.clone()
    }

    fn scan(&mut self, file: &Utf8Path) -> Rc<Scanned> {
        self.files.entry(file.to_owned()).or_insert_with(|| Rc::new(scan(&self.ledger.text(file)))).clone()
    }
}

/// The file that `#include "name"` finds in `dir`.
pub fn find_in(ledger: &Ledger, dir: &Utf8Path, name: &str) -> Option<Utf8PathBuf> {
    let mut path = dir.to_owned();
    let mut is_dir = true;
    for part in name.split(['/', '\\']).filter(|part| !part.is_empty() && *part != ".") {
        is_dir = part == ".." || is_dir.then(|| ledger.listing(&path).get(part).copied())??;
        path = if part == ".." { paths::absolute(&path, part) } else { path.join(part) };
    }
    (!is_dir).then_some(path)
}

fn scan(text: &str) -> Scanned {
    let mut scanned = Scanned::default();
    let mentions = &mut scanned.mentions;
    let mut has_defined = false;
    for line in text.trim_start_matches('\u{feff}').lines() {
        let Some(directive) = line.trim_ascii_start().strip_prefix('#').map(str::trim_ascii_start) else { continue };
        has_defined |= directive.starts_with("define") || directive.starts_with("undef");
        let Some(name) = directive.strip_prefix("include").and_then(|rest| rest.split(['"', '<', '>']).nth(1)) else {
            continue;
        };
        mentions.early_define |= has_defined;
        mentions.other_framework |= OTHER_FRAMEWORKS.iter().any(|framework| name.contains(framework));
        if name.starts_with("godot_cpp/") {
            mentions.godot_cpp = true;
        } else if name.starts_with("gdextest/") || name.contains("/include/gdextest/") {
            mentions.gdextest = true;
            mentions.framework_header = true;
        } else {
            scanned.includes.push(name.to_owned());
        }
    }
    if text.contains("GDEX") {
        mentions.gdextest |= text.contains("GDEX_") || text.contains("GDEXTEST_");
        mentions.adapter = text.contains("GDEX_REGISTER_ADAPTER");
    }
    if text.contains("GDExtensionInitialization") {
        static COMMENT: LazyLock<Regex> = LazyLock::new(|| Regex::new(r"//.*|/\*(?s:.*?)\*/").unwrap());
        static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
            Regex::new(r"[\s*]([[:word:]]+)\s*\([^(){};]*GDExtensionInitialization\s*\*[^(){};,]*\)[[:word:]\s]*\{")
                .unwrap()
        });
        let code = COMMENT.replace_all(text, " ");
        scanned.entry_symbols = ENTRY.captures_iter(&code).map(|found| found[1].to_owned()).collect();
    }
    scanned
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_definition_is_an_entry() {
        let parameters = "(GDExtensionInterfaceGetProcAddress get, void *library,\r\n GDExtensionInitialization *out)";
        let text = format!(
            "// bool old_init{parameters} {{\nbool declared{parameters};\nbool GDE_EXPORT my_init{parameters} // here\r\n{{"
        );
        assert_eq!(scan(&text.replacen("\r\n", "", 1)).entry_symbols, ["my_init"]);
    }

    #[test]
    fn includes_are_read_after_a_byte_order_mark() {
        let scanned = scan("\u{feff}#include <godot_cpp/godot.hpp>\r\n#define X\r\n # include \"a.h\"\r\n");
        assert!(scanned.mentions.godot_cpp && scanned.mentions.early_define && !scanned.mentions.gdextest);
        assert_eq!(scanned.includes, ["a.h"]);
    }
}
