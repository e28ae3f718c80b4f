//! The C and C++ part of the census: the files that define tests, for any framework.

mod definitions;
mod files;
mod scattered;

use anyhow::Result;
use camino::Utf8Path;

pub use self::definitions::OUR_MACROS;
use self::definitions::{Definition, TEST_MACRO, call_of, definitions, own_program};
pub use self::files::is_for_engine_module;
use self::files::{files_with, includes_hosted, is_vendored, licensed_folder, wrappers};
pub use self::scattered::{Scattered, scattered_tests};
use super::hosted::is_framework_file;
use super::sources;
use crate::host::project::{Project, is_in_test_folder};
use crate::model::census::{Census, Framework, Obstacle, Sighting, Witness};
use crate::model::test_case::LanguageId;

/// The files in `tests/` that the user's own list of sources leaves out are noted in `census`.
pub fn find_tests(project: &Project, census: &mut Census) -> Result<Vec<Sighting>> {
    let mut sightings = Vec::new();
    let wrappers = wrappers(project)?;
    let test_macro = if wrappers.is_empty() { TEST_MACRO.clone() } else { call_of(&wrappers) };
    let words: Vec<&str> =
        wrappers.iter().map(String::as_str).chain(["TEST", "GDEX_BENCH", "SCENARIO", "int main"]).collect();
    for (path, text) in files_with(project, &words)? {
        let file = project.relative(path).into_string();
        let (ours, others): (Vec<_>, Vec<_>) =
            definitions(&text, &test_macro).into_iter().partition(Definition::is_ours);
        if ours.is_empty()
            && others.is_empty()
            && is_in_test_folder(file.as_ref())
            && !is_vendored(project, path, &text)
        {
            let program = own_program(&text);
            sightings.extend(
                program.map(|main| sighting(&file, &[main], Framework::HomeMade, Obstacle::OtherFramework, Vec::new())),
            );
        }
        if !ours.is_empty() && is_deselected(project, path)? {
            census.passed_over.insert(file.clone().into());
        } else if !ours.is_empty() {
            let ids = ours.iter().map(|test| Witness::Id(LanguageId::CPP.test_id(&test.suite, &test.name)));
            // The compiler may know a file by another path, as through a link.
            let witnesses = ids.chain([Witness::File(file.clone())]).collect();
            sightings.push(sighting(&file, &ours, Framework::Gdextest, Obstacle::NotCompiled, witnesses));
        }
        if !others.is_empty() && is_for_engine_module(project, path, &text) {
            census.for_engine_module.extend(project.relative(path).parent().map(Into::into));
        } else if let Some(library) = licensed_folder(project, path) {
            if !others.is_empty() && !is_framework_file(path, &text) {
                census.passed_over.insert(project.relative(library));
            }
        } else if !others.is_empty() && !is_framework_file(path, &text) {
            // The project may define such a macro in terms of ours.
            let mut witnesses: Vec<_> = others.iter().map(|test| Witness::Line(file.clone(), test.line)).collect();
            if ours.is_empty() {
                witnesses.push(Witness::File(file.clone()));
            }
            let obstacle = if includes_hosted(&text) { Obstacle::NotCompiled } else { Obstacle::OtherFramework };
            sightings.push(sighting(&file, &others, framework(&others[0], &text), obstacle, witnesses));
        }
    }
    Ok(sightings)
}

fn sighting(
    file: &str,
    tests: &[Definition],
    framework: Framework,
    obstacle: Obstacle,
    witnesses: Vec<Witness>,
) -> Sighting {
    let (line, language) = (tests[0].line, LanguageId::CPP);
    let tests = tests.iter().map(|test| (test.suite.clone(), test.name.clone())).collect();
    let conversion = "write its tests with GDEX_TEST".into();
    Sighting { file: file.into(), line, language, conversion, framework, tests, obstacle, witnesses }
}

fn framework(test: &Definition, text: &str) -> Framework {
    let name = test.macro_name.as_str();
    let is_titled = name.contains("TEST_CASE") || name.contains("SCENARIO");
    if name.starts_with("BOOST_") || test.suite.is_empty() && !is_titled {
        Framework::HomeMade
    } else if !is_titled {
        Framework::GoogleTest
    } else if !text.contains("doctest")
        && (text.contains("catch2/") || text.contains("catch.hpp") || text.contains("catch_"))
    {
        Framework::Catch2
    } else {
        Framework::Doctest
    }
}

/// The default would have compiled it, and the user's `sources` does not.
fn is_deselected(project: &Project, path: &Utf8Path) -> Result<bool> {
    let Some(patterns) = &project.config.tests.sources else { return Ok(false) };
    if !project.relative(path).starts_with("tests") || !sources::is_source(path) {
        return Ok(false);
    }
    Ok(!sources::any_of(project, patterns)?(path))
}
