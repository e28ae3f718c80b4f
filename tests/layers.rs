//! The tool's folders are layers. Each may use only certain others, and no modules depend on each other in a circle.

use std::collections::{BTreeMap, BTreeSet};
use std::sync::LazyLock;

use regex::Regex;

use crate::support::checkout;

const MAY_USE: [(&str, &[&str]); 7] = [
    ("cli", &["pipeline", "languages", "runner", "report", "host", "model"]),
    ("pipeline", &["runner", "report", "host", "model"]),
    ("languages", &["host", "model"]),
    ("runner", &["host", "model"]),
    ("report", &["model"]),
    ("host", &["model"]),
    ("model", &[]),
];
/// Text that only some layers may hold.
const RESERVED: [(&str, &[&str]); 3] = [
    (r"\bclap(_complete)?::", &["cli"]),
    (r"\be?print(ln)?!|\b(io|anstream)::(stdout|stderr)\(\)(?:[^.]|\.[^i])", &["report"]),
    (
        r"\b(fs|process|net)::|\benv::(var|args|current)|\.(exists|is_file|is_dir|metadata)\(\)",
        &["cli", "pipeline", "languages", "runner", "report", "host"],
    ),
];

/// A file of the tool, without its comments and unit tests.
struct SourceFile {
    module: Vec<String>,
    code: String,
}

impl SourceFile {
    fn new(path: &str, text: &str) -> SourceFile {
        let module = path.trim_end_matches(".rs").trim_end_matches("/mod").split('/').map(String::from).collect();
        let lines = text.lines().take_while(|line| *line != "mod tests {");
        SourceFile { module, code: lines.filter(|line| !line.trim().starts_with("//")).collect::<Vec<_>>().join("\n") }
    }

    /// The paths inside the crate that it names, from the crate's root.
    fn paths(&self) -> Vec<Vec<String>> {
        static PATH: LazyLock<Regex> =
            LazyLock::new(|| pattern(r"use ((?:crate|super|self)::[^;]+);|\b((?:crate|super)(?:::\w+)+)"));
        let written = PATH.captures_iter(&self.code).flat_map(|found| ungrouped(found.extract::<1>().1[0]));
        let resolve = |written: String| {
            let mut path = self.module.clone();
            for part in written.split("::") {
                match part {
                    "crate" => path.clear(),
                    "super" => _ = path.pop(),
                    "self" => {}
                    name => path.push(name.into()),
                }
            }
            path
        };
        written.map(resolve).collect()
    }
}

/// With ASCII word boundaries, which are many times faster to search for.
fn pattern(text: &str) -> Regex {
    Regex::new(&text.replace(r"\b", r"(?-u:\b)").replace(r"\w", "[[:word:]]")).unwrap()
}

/// `a::{b, c::{d}}` as `a::b` and `a::c::d`.
fn ungrouped(tree: &str) -> Vec<String> {
    let Some((start, group)) = tree.trim().split_once('{') else {
        return tree.split_whitespace().take(1).map(String::from).collect();
    };
    let mut depth = 0;
    let items = group[..group.len() - 1].split(|letter| {
        depth += i32::from(letter == '{') - i32::from(letter == '}');
        letter == ',' && depth == 0
    });
    items.flat_map(ungrouped).map(|item| format!("{start}{item}")).collect()
}

fn violations(files: &[SourceFile]) -> BTreeSet<String> {
    // The modules that count for circles are a layer's direct children, and its own `mod.rs`.
    let modules: BTreeSet<_> = files.iter().map(|file| file.module[..file.module.len().min(2)].join("::")).collect();
    let module_of = |path: &[String]| {
        let child = path[..path.len().min(2)].join("::");
        if modules.contains(&child) { child } else { path[0].clone() }
    };
    let reserved = RESERVED.map(|(text, layers)| (pattern(text), layers));
    let mut found = BTreeSet::new();
    let mut uses: BTreeMap<String, BTreeSet<String>> = BTreeMap::new();
    for file in files {
        let (name, layer) = (file.module.join("::"), file.module[0].as_str());
        let (_, allowed) =
            MAY_USE.iter().find(|(known, _)| *known == layer).unwrap_or_else(|| panic!("{name} is in no layer"));
        for path in file.paths() {
            let (from, to) = (module_of(&file.module), module_of(&path));
            let is_allowed =
                if path[0] == layer { layer != "languages" || from == to } else { allowed.contains(&&*path[0]) };
            if !is_allowed {
                found.insert(format!("{name} may not use {to}"));
            } else if from != to {
                uses.entry(from).or_default().insert(to);
            }
        }
        for (text, _) in reserved.iter().filter(|(_, layers)| !layers.contains(&layer)) {
            let held = text.find(&file.code);
            found.extend(held.map(|text| format!("{name} may not hold `{}`", text.as_str())));
        }
    }
    found.extend(uses.keys().filter_map(|start| circle(&uses, start)));
    found
}

/// The shortest way from `start` back to itself.
fn circle(uses: &BTreeMap<String, BTreeSet<String>>, start: &str) -> Option<String> {
    let (mut ways, mut seen) = (std::collections::VecDeque::from([vec![start]]), BTreeSet::new());
    while let Some(way) = ways.pop_front() {
        for next in uses.get(*way.last()?).into_iter().flatten() {
            if next == start {
                return Some(format!("a circle: {} -> {start}", way.join(" -> ")));
            } else if seen.insert(next) {
                ways.push_back([&way[..], &[next]].concat());
            }
        }
    }
    None
}

fn tool() -> Vec<SourceFile> {
    let top = checkout().join("xtask/src");
    let mut files = Vec::new();
    for entry in ignore::Walk::new(&top).flatten().filter(|entry| entry.depth() > 1) {
        let path = entry.path().strip_prefix(&top).unwrap().to_string_lossy().replace('\\', "/");
        if path.ends_with(".rs") && !path.ends_with("/tests.rs") && !path.ends_with("/fuzz.rs") {
            files.push(SourceFile::new(&path, &std::fs::read_to_string(entry.path()).unwrap()));
        }
    }
    files
}

#[test]
fn the_tool_keeps_to_its_layers() {
    let found = Vec::from_iter(violations(&tool()));
    assert!(found.is_empty(), "docs/architecture.md has the rules:\n{}", found.join("\n"));
}

#[test]
fn a_wrong_import_is_noticed() {
    for (path, code, complaint) in [
        ("model/new.rs", "use crate::{model::exit, host::{disk}};", "model::new may not use host::disk"),
        (
            "languages/rust/new.rs",
            "fn f() { super::super::cpp::build() }",
            "languages::rust::new may not use languages::cpp",
        ),
        ("pipeline/new.rs", "use crate::languages::cpp;", "pipeline::new may not use languages::cpp"),
        (
            "host/disk/new.rs",
            "use crate::host::project::Project;",
            "a circle: host::disk -> host::project -> host::disk",
        ),
        ("runner/new.rs", "#[derive(clap::Args)]", "runner::new may not hold `clap::`"),
        ("host/new.rs", "println!()", "host::new may not hold `println!`"),
    ] {
        let others = [("host/disk.rs", ""), ("host/project.rs", "use super::disk;"), ("languages/cpp/mod.rs", "")];
        let files: Vec<_> =
            others.iter().chain([&(path, code)]).map(|(path, code)| SourceFile::new(path, code)).collect();
        assert!(violations(&files).contains(complaint), "{complaint}");
    }
}
