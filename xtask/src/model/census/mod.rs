//! The census of a repository's tests. Each one runs, is deselected by the user, or is left out, which fails the run.
//!
//! The project lists its source files, a finder in each language's folder turns them into sightings, and
//! `select::left_out` decides which of those a run leaves out.

mod advice;

use std::collections::BTreeSet;

use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

pub use super::suite::Framework;
use super::suite::Suite;
use super::test_case::{LanguageId, TestCase};

const MOST_PLACES_NAMED: usize = 3;

/// Something that looks like tests, and that may have no way to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// Relative to the root; for a script of the Godot project, the `res://` path.
    pub file: String,
    pub line: u32,
    pub language: LanguageId,
    /// How its language's tests are written, for the advice.
    pub conversion: String,
    pub framework: Framework,
    /// The suite and name of each test, as far as the source tells.
    pub tests: Vec<(String, String)>,
    pub obstacle: Obstacle,
    /// Only a build shows which native tests exist. If it lists one of these, there was no obstacle after all.
    pub witnesses: Vec<Witness>,
}

/// Why tests cannot run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub enum Obstacle {
    OtherFramework,
    /// The suite's framework is not in the project either.
    MissingAddon,
    /// `migrate` has written this copy of it.
    Migrated(String),
    /// Holds what gives that away, such as "calls check()".
    UnseenChecks(String),
    MissingBase(String),
    /// An abstract script that no suite extends.
    NoHeir,
    InnerClass(String),
    /// GUT looks at inner classes only if the script extends its base class too.
    OnlyInnerClassesExtend,
    MisnamedFunction(String),
    /// The script is saved inside a scene or resource.
    BuiltInScript,
    UpperCaseSuffix,
    NotIncluded,
    OutsideGodotProject,
    /// Holds that project's folder.
    OtherGodotProject(String),
    NotCompiled,
    UnderCfgTest,
    NotAModule,
    /// Holds the package's name.
    CrateNotLinked(String),
}

/// Describes a test that a build may list.
#[derive(Clone, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub enum Witness {
    File(String),
    Line(String, u32),
    Id(String),
}

#[derive(Default)]
pub struct Census {
    /// The suites that are known from their source and can run, sorted by path.
    pub suites: Vec<Suite>,
    /// Home-made suites, each of which counts as one test.
    pub external: Vec<TestCase>,
    pub sightings: Vec<Sighting>,
    /// Folders and files whose tests are other people's, or that the user keeps out of the project or the config's lists.
    pub passed_over: BTreeSet<Utf8PathBuf>,
    /// Folders with the tests of a project's other form, a module of the engine.
    pub for_engine_module: BTreeSet<Utf8PathBuf>,
}

impl Census {
    /// One line for each kind of test that is not this run's business.
    pub fn passed_over_lines(&self) -> Vec<String> {
        let kinds = [
            (&self.passed_over, "tests", "not this project's, or not in its config"),
            (&self.for_engine_module, "module's tests", "they need an engine that is compiled with this module"),
        ];
        let line = |(places, what, reason): (&BTreeSet<Utf8PathBuf>, &str, &str)| {
            let places = super::wording::first_few(&Vec::from_iter(places), MOST_PLACES_NAMED);
            let places = places.replace(std::path::MAIN_SEPARATOR, "/");
            format!("passed over the {what} in {places}: {reason}")
        };
        kinds.into_iter().filter(|(places, ..)| !places.is_empty()).map(line).collect()
    }
}

/// `source` with each match of `noise`, such as comments and strings, reduced to its line breaks.
pub fn without(noise: &regex::Regex, source: &str) -> String {
    noise.replace_all(source, |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count())).into_owned()
}
