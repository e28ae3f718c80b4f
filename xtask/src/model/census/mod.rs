//! The census of a repository's tests. Each one runs, is deselected by the user, or is left out, which fails the run.
//!
//! The project lists its source files, a finder in each language's folder turns them into sightings, and `select::left_out` decides
//! which of those a run leaves out.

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
}

impl Census {
    /// The one line that tests which are not this run's business get.
    pub fn passed_over_line(&self) -> Option<String> {
        if self.passed_over.is_empty() {
            return None;
        }
        let places = super::wording::first_few(&Vec::from_iter(&self.passed_over), MOST_PLACES_NAMED);
        Some(format!("passed over the tests in {places}: not this project's, or not in its config"))
    }
}

/// `source` with each match of `noise`, such as comments and strings, reduced to its line breaks.
pub fn without(noise: &regex::Regex, source: &str) -> String {
    noise.replace_all(source, |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count())).into_owned()
}
