//! What the manual names exists, and what exists is in the manual.

use std::collections::BTreeSet;
use std::path::Path;

use regex::Regex;
use serde_json::Value;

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

/// The part of the schema for a table such as `[gdextest.test]`.
fn schema_of<'a>(schema: &'a Value, table: &str) -> &'a Value {
    let mut found = &schema["definitions"]["Config"];
    for name in table.trim_matches(['[', ']']).split('.').skip(1) {
        let key = &found["properties"][name];
        let reference = key["$ref"].as_str().or(key["items"]["$ref"].as_str());
        found = schema.pointer(&reference.unwrap_or_else(|| panic!("no table {table}"))[1..]).unwrap();
    }
    found
}

/// `setup::config` checks that no key is missing, and that the schema is current.
#[test]
fn every_key_in_the_reference_has_its_table_and_its_default() {
    let schema: Value = serde_json::from_str(&read("docs/gdextest.schema.json")).unwrap();
    let (mut wrong, mut checked) = (Vec::new(), 0);
    for section in read("docs/configuration.md").split("\n## `").skip(1) {
        let table = section.split('`').next().unwrap();
        for row in section.lines().filter(|line| line.starts_with("| `")) {
            let cells: Vec<_> = row.split('|').map(str::trim).collect();
            for key in find_all(r"`(\w+)`", cells[1]) {
                let known = &schema_of(&schema, table)["properties"][&key];
                // A default in words, such as "searched", is worked out at run time.
                let shown = serde_json::from_str::<Value>(cells[2].trim_matches('`')).ok();
                let stated = known.get("default").filter(|default| !default.is_null());
                if known.is_null() || stated.is_some_and(|default| shown.as_ref() != Some(default)) {
                    wrong.push(format!("{table} {key}: {stated:?}"));
                }
                checked += 1;
            }
        }
    }
    assert!(checked > 50 && wrong.is_empty(), "docs/configuration.md differs from the schema in {wrong:#?}");
}

#[test]
fn every_default_of_a_flag_is_the_one_in_the_help() {
    let help = Sandbox::new().run(&["help", "test"]).stdout;
    let rows = Regex::new(r"(?m)^\| `(--[a-z-]+)[^`]*` \| `?([a-z]+`|\d+)").unwrap();
    let reference = read("docs/cli.md");
    let mut compared = 0;
    for (_, [flag, shown]) in rows.captures_iter(&reference).map(|row| row.extract()) {
        for default in find_all(&format!(r"{flag} <.*\n.*\[default: (\w+)\]"), &help) {
            assert_eq!(shown.trim_end_matches('`'), default, "docs/cli.md has another default for {flag}");
            compared += 1;
        }
    }
    assert!(compared >= 5, "{compared}");
}

/// Those in examples are run, and one of them is wrong on purpose.
#[test]
fn every_config_outside_an_example_is_accepted() {
    for Page { path, text } in pages() {
        for part in text.split("\n<!-- ").filter(|part| !part.starts_with("run in ")) {
            for config in find_all(r"(?s)```toml\n(\[+gdextest.*?)```", part) {
                let run = Sandbox::godot_project().write(".gdextest.toml", &config).run(&["clean"]);
                assert_eq!(run.code, 0, "{path}: {config}{run}");
            }
        }
    }
}

#[test]
fn every_guide_shows_a_command_before_its_first_table() {
    let no_guides = ["architecture", "glossary", "performance", "protocol"].map(|name| format!("docs/{name}.md"));
    for Page { path, text } in pages() {
        if path.starts_with("docs/") && !no_guides.contains(&path) {
            let opening = text.split("\n|---").next().unwrap();
            assert!(opening.contains("```console\n$ "), "{path} does not open with a command and its output");
        }
    }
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
