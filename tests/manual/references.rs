//! What the manual names exists, and what exists is in the manual.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;

use super::{Page, pages};
use crate::support::{Sandbox, checkout};

/// The first group of each match.
fn find_all(pattern: &str, text: &str) -> BTreeSet<String> {
    Regex::new(pattern).unwrap().captures_iter(text).map(|found| found[1].to_owned()).collect()
}

fn read(path: &str) -> String {
    std::fs::read_to_string(checkout().join(path)).unwrap()
}

fn commands() -> BTreeSet<String> {
    let mut commands = find_all(r"(?m)^  ([a-z-]+)  ", &Sandbox::new().run(&["--help"]).stdout);
    assert!(commands.remove("help") && commands.contains("test"), "{commands:?}");
    commands
}

const FLAG: &str = r"(?:^|[^\w-])(--[a-z][a-z0-9-]*)";

fn flags() -> BTreeSet<String> {
    let help = |command: &String| Sandbox::new().run(&["help", command]).stdout;
    find_all(FLAG, &commands().iter().map(help).collect::<String>())
}

#[test]
fn every_command_and_flag_is_documented() {
    let reference = read("docs/cli.md");
    let mut missing = commands();
    missing.retain(|command| !reference.contains(&format!("`{command}`")));
    missing.extend(flags().difference(&find_all(FLAG, &reference)).cloned());
    assert!(missing.is_empty(), "docs/cli.md lacks {missing:?}");
}

#[test]
fn every_flag_in_the_reference_and_in_a_command_exists() {
    let flags = flags();
    for Page { path, text } in pages() {
        let command_lines = find_all(r"(?m)(?:^|^\$ |`)gdextest ([^`\n]*)", &text);
        let checked = if path == "docs/cli.md" { text } else { Vec::from_iter(command_lines).join(" ") };
        let unknown = &find_all(FLAG, &checked) - &flags;
        assert!(unknown.is_empty(), "{path} names {unknown:?}");
    }
}

/// `setup::config` checks the reverse, and that the schema is current.
#[test]
fn every_key_in_the_reference_exists() {
    let schema = read("docs/gdextest.schema.json");
    let first_cells = find_all(r"(?m)^\|(?: `\[.*?\]` \|| \|)? (`[^\[|]*)\|", &read("docs/configuration.md"));
    let mut keys = find_all(r"`(\w+)`", &Vec::from_iter(first_cells).concat());
    assert!(keys.contains("jobs") && keys.contains("cache_limit_mb"), "{keys:?}");
    keys.retain(|key| !schema.contains(&format!("\"{key}\": {{")));
    assert!(keys.is_empty(), "docs/configuration.md names {keys:?}");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    // As GitHub makes it.
    let anchor = |heading: &String| {
        heading.to_lowercase().replace(|c: char| !c.is_alphanumeric() && !" -_".contains(c), "").replace(' ', "-")
    };
    let mut broken = Vec::new();
    for Page { path, text } in pages() {
        for link in find_all(r"\]\(([\w./#-]+)\)", &text) {
            let (file, wanted) = link.split_once('#').unwrap_or((&link, ""));
            let target = if file.is_empty() { path.as_str().into() } else { Path::new(&path).with_file_name(file) };
            let headings = || find_all(r"(?m)^#+ (.*)", &read(target.to_str().unwrap()));
            let exists = checkout().join(&target).exists();
            if !exists || !(wanted.is_empty() || headings().iter().any(|heading| anchor(heading) == wanted)) {
                broken.push(format!("{path}: {link}"));
            }
        }
    }
    assert!(broken.is_empty(), "{broken:#?}");
}
