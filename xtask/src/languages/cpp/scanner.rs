//! Reads from the text of sources what planning needs to know.

use std::collections::{HashMap, HashSet};
use std::rc::Rc;
use std::sync::LazyLock;

use camino::{Utf8Path, Utf8PathBuf};
use regex::Regex;

use super::hosted::Framework;
use super::ledger::Ledger;
use super::sources::{find_in, is_source};
use crate::model::text::pattern;

/// What a source and the project's headers that it includes mention. A guess: it evaluates no `#if`.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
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

#[derive(Debug, Default, PartialEq)]
pub struct Scanned {
    includes: Vec<String>,
    pub mentions: Mentions,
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

    /// The names that `file` includes, without those of godot-cpp and gdextest.
    pub fn includes(&mut self, file: &Utf8Path) -> Vec<String> {
        self.scan(file).includes.clone()
    }

    /// The GDExtension entry functions that `source` defines.
    pub fn entry_symbols(&mut self, source: &Utf8Path) -> Vec<String> {
        self.scan(source).entry_symbols.clone()
    }

    fn scan(&mut self, file: &Utf8Path) -> Rc<Scanned> {
        self.files.entry(file.to_owned()).or_insert_with(|| Rc::new(scan(&self.ledger.text(file)))).clone()
    }
}

pub fn scan(text: &str) -> Scanned {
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
        mentions.other_framework |= Framework::of_include(name).is_some();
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
        static COMMENT: LazyLock<Regex> = LazyLock::new(|| pattern(r"//.*|/\*(?s:.*?)\*/"));
        static ENTRY: LazyLock<Regex> = LazyLock::new(|| {
            pattern(r"[\s*]([[:word:]]+)\s*\([^(){};]*GDExtensionInitialization\s*\*[^(){};,]*\)[[:word:]\s]*\{")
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
