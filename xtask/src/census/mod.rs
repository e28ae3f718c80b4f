//! The census of a repository's tests. Each one runs, is deselected by the user, or is left out, which fails the run.
//!
//! `survey` lists the source files, a finder in each language's folder turns them into sightings, and `judge` decides
//! which of those a run leaves out.

mod advice;
mod judge;
mod survey;

use std::collections::BTreeSet;

use anyhow::Result;
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

pub use self::judge::{as_result, left_out};
pub use self::survey::{SourceFile, is_in_test_folder, survey, survey_target};
use crate::project::Project;
use crate::test_case::Language;
use crate::{cpp, gdscript, rust};

const MOST_PLACES_NAMED: usize = 3;

/// Something that looks like tests, and that may have no way to run.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Sighting {
    /// Relative to the root; for a script of the Godot project, the `res://` path.
    pub file: String,
    pub line: u32,
    pub language: Language,
    pub framework: Framework,
    /// The suite and name of each test, as far as the source tells.
    pub tests: Vec<(String, String)>,
    pub obstacle: Obstacle,
    /// Only a build shows which native tests exist. If it lists one of these, there was no obstacle after all.
    pub witnesses: Vec<Witness>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash, Serialize, Deserialize)]
pub enum Framework {
    Gdextest,
    Gut,
    GdUnit4,
    Doctest,
    GoogleTest,
    Catch2,
    /// The project's own, or one that has no name here.
    HomeMade,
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
    /// The GDScript suites that can run, sorted by path.
    pub suites: Vec<gdscript::Suite>,
    pub sightings: Vec<Sighting>,
    /// Folders and files whose tests are other people's, or that the user keeps out of the project or the config's lists.
    pub passed_over: BTreeSet<Utf8PathBuf>,
}

impl Census {
    /// `targets` are absolute files and folders that the user named. With `packages`, other Rust packages do not count.
    pub fn take(project: &Project, targets: &[Utf8PathBuf], packages: &[String]) -> Result<Census> {
        let mut census = gdscript::find_tests(project, targets)?;
        let native = [cpp::find_tests(project, &mut census.passed_over)?, rust::find_tests(project, packages)];
        let is_excluded = exclusion(project)?;
        census.sightings.extend(native.into_iter().flatten());
        census.sightings.retain(|sighting| sighting.file.starts_with("res://") || !is_excluded(&sighting.file));
        Ok(census)
    }

    /// The one line that tests which are not this run's business get.
    pub fn passed_over_line(&self) -> Option<String> {
        if self.passed_over.is_empty() {
            return None;
        }
        let named: Vec<_> = self.passed_over.iter().take(MOST_PLACES_NAMED).map(|place| place.as_str()).collect();
        let more = match self.passed_over.len() - named.len() {
            0 => String::new(),
            count => format!(" and {count} more"),
        };
        Some(format!("passed over the tests in {}{more}: not this project's, or not in its config", named.join(", ")))
    }
}

/// Tells whether a path from the root is named by either `exclude` of the config, or is build output that git ignores.
pub fn exclusion(project: &Project) -> Result<impl Fn(&str) -> bool> {
    let (by_scripts, by_sources) = (gdscript::exclusion(project)?, cpp::exclusion(project)?);
    let (ignored, _) = ignore::gitignore::Gitignore::new(project.root.join(".gitignore"));
    Ok(move |file: &str| {
        let path = project.root.join(file);
        let is_ignored =
            path.starts_with(&project.root) && ignored.matched_path_or_any_parents(file, false).is_ignore();
        by_scripts(file) || by_sources(&path) || is_ignored
    })
}

/// `source` with each match of `noise`, such as comments and strings, reduced to its line breaks.
pub fn without(noise: &regex::Regex, source: &str) -> String {
    noise.replace_all(source, |found: &regex::Captures| "\n".repeat(found[0].matches('\n').count())).into_owned()
}
