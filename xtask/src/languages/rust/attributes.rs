//! Finds the functions that have a test attribute, under whatever name it was imported.

use std::collections::HashSet;
use std::sync::LazyLock;

use regex::Regex;

use crate::model::census::without;
use crate::model::text::{line_at, pattern};

const OUR_ATTRIBUTES: [&str; 2] = ["test", "bench"];
/// Those of gd-rehearse and of godot-rust's own runner, which also need an engine.
const OTHER_ATTRIBUTES: [&str; 2] = ["gditest", "itest"];

/// Comments, strings and characters.
static NOISE: LazyLock<Regex> = LazyLock::new(|| {
    pattern(r###"//.*|/\*(?s:.*?)\*/|\br##"(?s:.*?)"##|\br#"(?s:.*?)"#|\br"[^"]*"|'\\?.'|"(?:[^"\\]|\\(?s:.))*""###)
});
/// Captures the path of an attribute, also inside a `cfg_attr` for our feature, whose name is gone with the strings.
static ATTRIBUTE: LazyLock<Regex> = LazyLock::new(|| pattern(r"#\[\s*(?:cfg_attr\(\s*feature\s*=\s*,\s*)?([\w:]+)"));
/// Captures the first part of an import's path, and the rest.
static IMPORT: LazyLock<Regex> = LazyLock::new(|| pattern(r"\b(?:use|extern crate)\s+(?:::)?(\w+)([^;]*);"));
/// Captures a name that an import ends with, and what it is renamed to.
static IMPORTED: LazyLock<Regex> = LazyLock::new(|| pattern(r"(\w+)(?:\s+as\s+(\w+))?\s*(?:[,}]|$)"));
static MODULE_OR_BRACE: LazyLock<Regex> = LazyLock::new(|| pattern(r"\bmod\s+\w+\s*\{|[{}]"));

/// The line and name of each test function.
#[derive(Default)]
pub struct Tests {
    pub ours: Vec<(u32, String)>,
    pub of_other_runners: Vec<(u32, String)>,
}

/// The names that one package has for the crate `gdextest` and for its attributes.
pub struct Spellings {
    crates: HashSet<String>,
    attributes: HashSet<String>,
}

impl Spellings {
    pub fn of<'a>(manifest: &toml::Table, sources: impl Iterator<Item = &'a str>) -> Spellings {
        let tables = ["dependencies", "dev-dependencies"].iter().filter_map(|name| manifest.get(*name)?.as_table());
        let renamed =
            tables.flatten().filter(|(_, it)| it.get("package").and_then(|it| it.as_str()) == Some("gdextest"));
        let mut crates: HashSet<String> = renamed.map(|(name, _)| name.replace('-', "_")).collect();
        crates.insert("gdextest".into());

        let relevant = sources.filter(|source| crates.iter().any(|name| source.contains(name)));
        let codes: Vec<String> = relevant.map(|source| without(&NOISE, source)).collect();
        let imports: Vec<Import> = codes.iter().flat_map(|code| imports(code)).collect();
        for import in &imports {
            if crates.contains(import.root) && [import.root, "self"].contains(&import.item) {
                crates.insert(import.name.into());
            }
        }
        let of_attribute =
            imports.iter().filter(|import| crates.contains(import.root) && OUR_ATTRIBUTES.contains(&import.item));
        let attributes = of_attribute.map(|import| import.name.into()).collect();
        Spellings { crates, attributes }
    }

    pub fn tests(&self, source: &str) -> Tests {
        let mut tests = Tests::default();
        let mut telling_words = self.crates.iter().chain(&self.attributes).map(String::as_str).chain(OTHER_ATTRIBUTES);
        if !telling_words.any(|word| source.contains(word)) {
            return tests;
        }
        let code = without(&NOISE, source);
        let imports: Vec<Import> = imports(&code).filter(|import| self.is_ours(import.root, import.item)).collect();
        for attribute in ATTRIBUTE.captures_iter(&code) {
            let (at, path) = (attribute.get_match().start(), attribute[1].trim_start_matches("::"));
            let rest = code[at..].split_once("fn ").map_or("", |(_, rest)| rest);
            let test = || (line_at(&code, at), rest.split(['(', '<']).next().unwrap_or_default().to_owned());
            let is_ours = match (path.split_once("::"), path.rsplit_once("::")) {
                (Some((root, _)), Some((_, item))) => self.is_ours(root, item),
                // A plain `#[test]` is Cargo's in every module that does not import ours by name.
                _ if !OUR_ATTRIBUTES.contains(&path) && self.attributes.contains(path) => true,
                _ => imports.iter().any(|it| it.name == path && module_at(&code, it.at) == module_at(&code, at)),
            };
            if is_ours {
                tests.ours.push(test());
            } else if OTHER_ATTRIBUTES.contains(&path) {
                tests.of_other_runners.push(test());
            }
        }
        tests
    }

    /// Whether the path from `root` to `item` names our attribute, directly or as the package exports it again.
    fn is_ours(&self, root: &str, item: &str) -> bool {
        self.crates.contains(root) && OUR_ATTRIBUTES.contains(&item)
            || ["crate", "super", "self"].contains(&root) && self.attributes.contains(item)
    }
}

/// `use root::…::item as name;`
struct Import<'a> {
    at: usize,
    root: &'a str,
    item: &'a str,
    name: &'a str,
}

fn imports(code: &str) -> impl Iterator<Item = Import<'_>> {
    IMPORT.captures_iter(code).flat_map(move |import| {
        let (root, rest) = (import.get(1).unwrap(), import.get(2).unwrap());
        IMPORTED.captures_iter(&code[root.start()..rest.end()]).map(move |imported| {
            let item = imported.get(1).unwrap().as_str();
            let name = imported.get(2).map_or(item, |name| name.as_str());
            Import { at: root.start(), root: root.as_str(), item, name }
        })
    })
}

/// Where the innermost inline module around `offset` starts.
fn module_at(code: &str, offset: usize) -> Option<usize> {
    let mut open = Vec::new();
    for brace in MODULE_OR_BRACE.find_iter(&code[..offset]) {
        match brace.as_str() {
            "}" => _ = open.pop(),
            "{" => open.push(None),
            _ => open.push(Some(brace.start())),
        }
    }
    open.into_iter().flatten().last()
}
