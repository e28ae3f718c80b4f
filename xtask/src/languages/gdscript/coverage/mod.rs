//! The coverage of GDScript, which counters in the scripts' text count.

mod instrument;
mod scripts;
mod structure;

use std::collections::{BTreeSet, HashSet};

use camino::Utf8Path;

pub use self::instrument::counted_line;
pub use self::scripts::Instrumented;
use super::is_support;
use crate::host::addons;
use crate::host::coverage::Coverage;
use crate::host::godot::syntax::read_source;
use crate::host::godot::{Scope, walk};
use crate::host::stage::is_runner_file;
use crate::model::paths::{addon_of, file_of};
use crate::model::status;
use crate::model::suite::Suite;

/// The scripts of the Godot project in `dir` whose lines count.
pub fn counted_files(coverage: &Coverage, dir: &Utf8Path, suites: &[Suite]) -> Vec<String> {
    let suites = suites.iter().filter(|suite| !suite.tests.is_empty() || is_support(&suite.path));
    let test_files: HashSet<_> = suites.flat_map(Suite::files).map(file_of).collect();
    let mut files = walk(dir, Scope::Everything);
    files.retain(|file| {
        file.ends_with(".gd")
            && !test_files.contains(file.as_str())
            && !is_named_as_a_test(dir, file)
            && !is_runner_file(file)
    });
    let foreign = addons::foreign(&coverage.project.root, dir, &files, &test_files);
    let (mut counted, mut passed_over) = (Vec::new(), BTreeSet::new());
    for file in files.iter().filter(|file| !coverage.excludes(&dir.join(file))) {
        match addon_of(file) {
            Some(addon) if foreign.contains(addon) && !coverage.insists_on(&dir.join(file)) => {
                passed_over.insert(addon);
            }
            _ => counted.push(file.clone()),
        }
    }
    if let Some(first) = passed_over.first() {
        status::note(format_args!(
            "coverage leaves out other people's addons: {}. To count one, pass --coverage-exclude '!{first}**'",
            Vec::from_iter(passed_over.iter().copied()).join(", ")
        ));
    }
    counted
}

/// The name alone is not enough: a game may have a `test_tube.gd`.
fn is_named_as_a_test(godot_dir: &Utf8Path, file: &str) -> bool {
    Utf8Path::new(file).file_name().is_some_and(|name| name.starts_with("test_"))
        && (file.split('/').any(|folder| matches!(folder, "test" | "tests"))
            || read_source(&godot_dir.join(file)).is_ok_and(|source| source.contains("func test_")))
}
