//! Follows the examples of the manual as a reader would. CONTRIBUTING.md says how a page marks one.

use std::path::Path;
use std::process::Command;

use regex::Regex;

use super::pages;
use crate::support::{Run, Sandbox, checkout};

const WITH_GUT: &str = "a folder with GUT";
const WITH_GD_UNIT: &str = "a folder with gdUnit4";
const WITH_GODOT_CPP: &str = "a folder with godot-cpp";
const CPP_EXAMPLE: &str = "examples/cpp";
// These two are followed by `rust_tests`, where all builds share one compiled `godot`.
pub const FOR_CARGO: &str = "a folder for Cargo";
pub const RUST_EXAMPLE: &str = "examples/rust";

/// The part of a page from one `<!-- run in PLACE -->` to the next such comment, or to `<!-- not run -->`.
pub struct Example {
    page: String,
    place: String,
    text: String,
}

fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for page in pages() {
        for part in page.text.split("\n<!-- run in ").skip(1) {
            let (place, rest) = part.split_once(" -->").unwrap();
            let text = rest.split("\n<!-- not run -->").next().unwrap();
            examples.push(Example { page: page.path.clone(), place: place.into(), text: text.into() });
        }
    }
    examples
}

pub fn examples_in(place: &str) -> Vec<Example> {
    let found: Vec<_> = examples().into_iter().filter(|example| example.place == place).collect();
    assert!(!found.is_empty(), "no example runs in {place}");
    found
}

impl Example {
    pub fn follow(&self, folder: &Sandbox, adjust: impl Fn(&mut Command)) {
        let shell = |script: &str| {
            let tools = Path::new(env!("CARGO_BIN_EXE_gdextest")).parent().unwrap();
            let mut bash = folder.program("bash");
            bash.env("PATH", format!("{}:{}", tools.display(), std::env::var("PATH").unwrap()));
            adjust(bash.env("GDEXTEST", checkout()).args(["-ec", script]));
            Run::of(&mut bash)
        };
        let block = Regex::new(r"(?s)(?:\b(as|in)\s`([^`\n]+)`:\n\n)?```(\w*)\n(.*?)```").unwrap();
        for found in block.captures_iter(&self.text) {
            let [preposition, path, language, body] = [1, 2, 3, 4].map(|n| found.get(n).map_or("", |m| m.as_str()));
            match (preposition, language) {
                (_, "sh") => {
                    let run = shell(body);
                    assert_eq!(run.code, 0, "{}: {body}{run}", self.page);
                }
                (_, "console") => {
                    for exchange in format!("\n{body}").split("\n$ ").skip(1) {
                        let (command, shown) = exchange.split_once('\n').unwrap_or((exchange, ""));
                        self.compare(
                            command,
                            &shown.replace(" /game", &format!(" {}", folder.root.display())),
                            &shell(command),
                        );
                    }
                }
                ("in", "diff") => self.edit(folder, path, body),
                ("as", _) => _ = folder.write(path, body),
                _ => {}
            }
        }
    }

    /// Suites run side by side, so the lines may come in any order.
    fn compare(&self, command: &str, shown: &str, run: &Run) {
        let duration = Regex::new(r"\d[\d.]* (ns|µs|ms|s)\b").unwrap();
        let timeless = |line: &str| duration.replace_all(line.trim_end(), "TIME").into_owned();
        let printed: Vec<_> = run.stdout.lines().chain(run.stderr.lines()).map(timeless).collect();
        for line in shown.lines().filter(|line| !["", "…"].contains(line)) {
            assert!(printed.contains(&timeless(line)), "{}: `{command}` does not print {line:?} in {run}", self.page);
        }
        let shows_failure = shown.lines().any(|line| line.starts_with("FAILED") || line.starts_with("gdextest: error"));
        assert_eq!(run.code != 0, shows_failure, "{}: `{command}` is {run}", self.page);
    }

    fn edit(&self, folder: &Sandbox, path: &str, diff: &str) {
        let without = |sign| -> String {
            diff.lines().filter(|line| !line.starts_with(sign)).map(|line| format!("{}\n", &line[1..])).collect()
        };
        let (text, old, new) = (folder.read(path), without('+'), without('-'));
        assert_eq!(text.matches(&old).count(), 1, "{}: the diff does not fit {path}:\n{diff}", self.page);
        folder.write(path, text.replace(&old, &new));
    }
}

#[test]
fn those_that_need_only_an_engine() {
    let mut examples = examples();
    let need_more = [WITH_GUT, WITH_GD_UNIT, WITH_GODOT_CPP, CPP_EXAMPLE, FOR_CARGO, RUST_EXAMPLE];
    examples.retain(|example| !need_more.contains(&&*example.place));
    assert!(examples.iter().any(|example| example.page == "README.md"));
    for example in examples {
        let folder = match &*example.place {
            "an empty Godot project" => Sandbox::godot_project(),
            "an empty folder" => Sandbox::new(),
            directory => Sandbox::copy_of(directory),
        };
        example.follow(&folder, |_| {});
    }
}

fn follow_with_addon(place: &str, variable: &str, destination: &str) {
    for example in examples_in(place) {
        let addon = std::env::var_os(variable).unwrap();
        example.follow(Sandbox::new().copy(addon.as_ref(), destination), |_| {});
    }
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn those_for_gut() {
    follow_with_addon(WITH_GUT, "GUT_ADDON", "addons/gut");
}

#[test]
#[ignore = "needs GDUNIT4_ADDON"]
fn those_for_gd_unit() {
    follow_with_addon(WITH_GD_UNIT, "GDUNIT4_ADDON", "addons/gdUnit4");
}

/// Their `SConstruct` takes godot-cpp from the variable.
#[test]
#[ignore = "needs GODOT_CPP"]
fn those_for_godot_cpp() {
    for example in examples_in(WITH_GODOT_CPP) {
        example.follow(&Sandbox::new(), |_| {});
    }
    for example in examples_in(CPP_EXAMPLE) {
        example.follow(&Sandbox::copy_of(CPP_EXAMPLE), |_| {});
    }
}
