//! All that the pipeline knows of a language. Each folder in `languages/` implements these two traits.

use std::collections::HashSet;

use anyhow::Result;
use camino::{Utf8Path, Utf8PathBuf};

use super::changes::{Changes, Reach};
use super::coverage::Coverage;
use super::engine::Engine;
use super::project::Project;
use super::scratch::Scratch;
use super::stage::Demand;
use crate::model::census::Census;
use crate::model::coverage::FileCoverage;
use crate::model::diagnosis::Check;
use crate::model::host::{BootHint, Extension, Host};
use crate::model::mutants::Mutation;
use crate::model::options::{BuildOptions, TestOptions};
use crate::model::suite::Suite;
use crate::model::test_case::{LanguageId, TestCase};

pub type Languages<'a> = &'a [&'a dyn Language];

pub trait Language {
    fn id(&self) -> LanguageId;

    /// Of the files that may hold its tests.
    fn suffixes(&self) -> &[&str];

    /// Adds what its sources show to `census`. `targets` are the absolute files and folders that the user named.
    fn find_tests(
        &self,
        project: &Project,
        targets: &[Utf8PathBuf],
        options: &BuildOptions,
        census: &mut Census,
    ) -> Result<()>;

    /// Builds its tests. `needs_extension` asks for the project's extension too, because other languages' tests load it.
    fn build(&self, project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<Box<dyn Build>>;

    /// The reverse of [`Build::pack`].
    fn unpack(&self, project: &Project, _packed: serde_json::Value) -> Result<Box<dyn Build>> {
        self.build(project, &BuildOptions::default(), false)
    }

    /// The files that the config has its hosts read, apart from the Godot project.
    fn inputs(&self, _: &Project) -> Result<Vec<Utf8PathBuf>> {
        Ok(Vec::new())
    }

    /// Knows the ways in which its extensions keep an engine from booting.
    fn boot_hint(&self) -> Option<BootHint> {
        None
    }

    /// Its lines of `gdextest doctor`.
    fn diagnose(&self, _: &Project, _: Option<&Engine>) -> Vec<Check> {
        Vec::new()
    }
}

/// What a language has built for one run.
pub trait Build {
    /// Whether it holds tests that only an engine can list.
    fn has_tests(&self) -> bool {
        false
    }

    /// For `gdextest build` to show.
    fn test_library(&self) -> Option<&Utf8Path> {
        None
    }

    /// The project's own extensions, which every language's hosts are offered.
    fn extensions(&self) -> &[Extension] {
        &[]
    }

    /// Called before any engine starts, even the importer. Returns variables for the engines that run tests.
    fn prepare(&mut self, _: &Staging, _: &mut Engine) -> Result<Vec<(String, String)>> {
        Ok(Vec::new())
    }

    /// Stages the projects in which its tests run. Called only if it has some.
    fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>>;

    /// Takes the changes whose whole reach it knows, before any language is asked what they affect.
    fn claim_changes(&self, _: &mut Changes) {}

    /// Which of its `test_files` the changes may affect. By default, those that the Godot project's files lead to.
    fn affected(&self, changes: &mut Changes, _test_files: &HashSet<&String>) -> Result<Reach> {
        match &changes.in_shared_extension {
            Some(cause) => Ok(Reach::Everything(cause.clone())),
            None => changes.reach_in_project(),
        }
    }

    /// The lines that the run counted. `listed` are the tests that the engines listed.
    fn coverage(&self, _: &Coverage, _listed: &[&TestCase]) -> Result<Vec<FileCoverage>> {
        Ok(Vec::new())
    }

    /// After the unmutated run, the mutants of the file that `--mutate` names, if that is of this language.
    fn mutation(&self) -> Result<Option<Mutation>> {
        Ok(None)
    }

    /// Leaves a project behind in which its tests run by hand, for `--keep-fixture`.
    fn keep_fixture(&self, _: &Project) -> Result<()> {
        Ok(())
    }

    /// For an archive. Each field called `library` names a file to take along, each `godot_dir` a Godot project, and
    /// each `in_project` a file or folder that tests read.
    fn pack(&self) -> serde_json::Value {
        serde_json::Value::Null
    }
}

/// The run that hosts are staged for.
#[derive(Clone, Copy)]
pub struct Staging<'a> {
    pub project: &'a Project,
    pub options: &'a TestOptions,
    pub scratch: &'a Scratch,
    pub coverage: Option<&'a Coverage<'a>>,
    /// What all languages have built.
    pub extensions: &'a [Extension],
    /// The languages that have tests to run.
    pub running: &'a [LanguageId],
    pub all_suites: &'a [Suite],
    pub selected_suites: &'a [&'a Suite],
    /// The host is for mutants: the tool will write each in place of the file that `--mutate` names.
    pub is_for_mutants: bool,
}

impl Staging<'_> {
    /// `--bench` optimises what it builds, so only a library that was built before the run can fall short.
    pub fn require_optimised(&self, is_optimised: bool) -> Result<()> {
        anyhow::ensure!(
            is_optimised || !self.options.bench,
            "--bench would measure native code that is not optimised; make the archive with `gdextest archive --release`"
        );
        Ok(())
    }

    /// Which assets to import, given those that the host would like.
    pub fn imports(&self, wanted: Demand) -> Demand {
        if self.options.no_auto_import { Demand::Nothing } else { wanted }
    }
}
