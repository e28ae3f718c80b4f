//! Finds the examples of the manual, and sets up the folder that each runs in. CONTRIBUTING.md says how a page marks
//! one.

use regex::Regex;

use super::pages;
use super::reader::Reader;
use crate::support::Sandbox;

/// Each has a test below, except that `rust_tests` follows those with Cargo, to share one compiled `godot`.
const NEEDS: [&str; 8] = ["Cargo", "doctest", "gdb", "gdUnit4", "git", "godot-cpp", "GUT", "Xvfb"];

/// The part of a page from one `<!-- run in PLACE with NEED -->` to the next such comment, or to `<!-- not run`.
pub struct Example {
    pub page: String,
    pub place: String,
    need: Option<String>,
    pub text: String,
}

impl Example {
    fn folder(&self) -> Sandbox {
        match &*self.place {
            "an empty Godot project" => Sandbox::godot_project(),
            "an empty folder" => Sandbox::new(),
            directory => Sandbox::copy_of(directory),
        }
    }
}

fn examples() -> Vec<Example> {
    let mut examples = Vec::new();
    for page in pages() {
        for part in page.text.split("\n<!-- run in ").skip(1) {
            let (marker, rest) = part.split_once(" -->").unwrap();
            let (place, need) = match marker.split_once(" with ") {
                Some((place, need)) => (place, Some(need.into())),
                None => (marker, None),
            };
            let text = rest.split("\n<!-- not run").next().unwrap();
            examples.push(Example { page: page.path.clone(), place: place.into(), need, text: text.into() });
        }
    }
    examples
}

/// `MANUAL_PAGE` narrows them to the pages whose path holds that text.
pub fn examples_with(need: Option<&str>) -> Vec<Example> {
    let mut found = examples();
    found.retain(|example| example.need.as_deref() == need);
    assert!(!found.is_empty(), "no example needs {need:?}");
    let wanted = std::env::var("MANUAL_PAGE").unwrap_or_default();
    found.retain(|example| example.page.contains(&wanted));
    found
}

fn follow_those_with(need: Option<&str>, prepare: impl Fn(&Sandbox)) {
    for example in examples_with(need) {
        let folder = example.folder();
        prepare(&folder);
        Reader::new(&example, &folder, &|_| {}).follow();
    }
}

fn follow_with_addon(need: &str, variable: &str, destination: &str) {
    let addon = std::env::var_os(variable).unwrap();
    follow_those_with(Some(need), |folder| _ = folder.copy(addon.as_ref(), destination));
}

#[test]
fn every_example_has_a_test() {
    for Example { page, need, .. } in examples() {
        assert!(need.as_deref().is_none_or(|need| NEEDS.contains(&need)), "{page}: no test provides {need:?}");
    }
}

#[test]
fn every_sample_is_in_an_example_or_says_why_not() {
    let sample = Regex::new(r"(?m)^```(console|sh|diff|gdscript|cpp|rust)$").unwrap();
    let mut unchecked = Vec::new();
    for page in pages() {
        for part in page.text.split("\n<!-- ") {
            if !part.starts_with("run in ") && !part.starts_with("not run: ") && sample.is_match(part) {
                unchecked.push(page.path.clone());
            }
        }
    }
    assert!(
        unchecked.is_empty(),
        "put `<!-- run in PLACE -->` or `<!-- not run: WHY -->` above a sample in {unchecked:?}"
    );
}

#[test]
fn those_that_need_only_an_engine() {
    follow_those_with(None, |_| {});
}

#[test]
#[ignore = "needs doctest/doctest.h"]
fn those_with_doctest() {
    follow_those_with(Some("doctest"), |_| {});
}

#[test]
#[ignore = "needs gdb"]
fn those_with_gdb() {
    follow_those_with(Some("gdb"), |_| {});
}

#[test]
#[ignore = "needs GDUNIT4_ADDON"]
fn those_with_gd_unit() {
    follow_with_addon("gdUnit4", "GDUNIT4_ADDON", "addons/gdUnit4");
}

#[test]
#[ignore = "needs git"]
fn those_with_git() {
    follow_those_with(Some("git"), |_| {});
}

/// Their `SConstruct` takes godot-cpp from the variable.
#[test]
#[ignore = "needs GODOT_CPP"]
fn those_with_godot_cpp() {
    follow_those_with(Some("godot-cpp"), |_| {});
}

#[test]
#[ignore = "needs GUT_ADDON"]
fn those_with_gut() {
    follow_with_addon("GUT", "GUT_ADDON", "addons/gut");
}

#[test]
#[ignore = "needs Xvfb"]
fn those_with_xvfb() {
    follow_those_with(Some("Xvfb"), |_| {});
}
