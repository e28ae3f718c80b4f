//! `--changed-only` and `--changed-since`: keeps the tests that a change may affect. When in doubt, a test runs.

mod cpp;
mod git;
mod graph;
mod ignored;
mod loaders;
mod references;
mod rust;
mod scripts;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::git::Repository;
pub use self::graph::owner;
pub use self::ignored::files_below;
pub use self::references::{References, declared_names, is_text};
use self::rust::Crates;
use crate::cpp::CppBuild;
use crate::gdscript::Suite;
use crate::project::Project;
use crate::report::{files, html};
use crate::rust::RustBuild;
use crate::status;
use crate::test_case::{Language, TestCase};

/// What the tool itself leaves in a project.
const OUTPUTS: [&str; 3] = [crate::coverage::LCOV_FILE, html::HISTORY_DIRECTORY, html::DEFAULT_PATH];
const ENGINE_KINDS: [&str; 9] = ["gd", "uid", "import", "tscn", "tres", "scn", "res", "gdshader", "gdsnap"];

#[derive(clap::Args, Clone, Debug, Default)]
pub struct ChangedArgs {
    /// Run only the tests that uncommitted changes may affect
    #[arg(long, conflicts_with = "changed_since")]
    changed_only: bool,
    /// Run only the tests that the changes since a git commit may affect
    #[arg(long, value_name = "REF")]
    changed_since: Option<String>,
}

enum Reach {
    /// Because of this file.
    Everything(Utf8PathBuf),
    Files(HashSet<String>),
}

/// The tests that the changes since one commit may affect.
pub struct Impact {
    /// GDScript and external suites.
    scripts: Reach,
    cpp: Reach,
    rust: Reach,
    root: Utf8PathBuf,
}

impl Impact {
    /// None without one of the flags. `native` are all the tests that the native hosts listed.
    pub fn of(
        args: &ChangedArgs,
        project: &Project,
        native: &[(usize, &TestCase)],
        cpp_build: &CppBuild,
        rust_build: &RustBuild,
    ) -> Result<Option<Impact>> {
        let Some(reference) = args.changed_since.as_deref().or(args.changed_only.then_some("HEAD")) else {
            return Ok(None);
        };
        let repository = Repository::open(&project.root, reference).context("cannot tell what has changed")?;
        let mut changed = changed_inputs(project, &repository)?;
        let files_of = |language| -> HashSet<&String> {
            native.iter().filter(|(_, test)| test.language == language).map(|(_, test)| &test.file).collect()
        };

        // Libraries from an archive come without dependency files, and all their tests are then in doubt.
        let units = cpp_build.tests.as_ref().and_then(|_| crate::cpp::units(project).ok()).unwrap_or_default();
        let inputs = rust_build.inputs(project);
        let crates = match &inputs {
            Some(inputs) => Crates::new(inputs, &rust_build.whole_workspaces, &mut changed),
            None => Crates::new(&[], &[], &mut changed),
        };

        let cpp = cpp::reach(project, &files_of(Language::Cpp), &units, &mut changed)?;
        let scripts =
            scripts::reach(project, &repository, &changed, &crates.sources(), !cpp_build.extensions.is_empty())?;
        // Whatever Rust code refers to in the project counts as part of the boot, and so reaches everything.
        let rust = match &scripts {
            Reach::Everything(cause) => Reach::Everything(cause.clone()),
            Reach::Files(_) => {
                let files = files_of(Language::Rust).into_iter();
                Reach::Files(files.filter(|file| crates.affect(&project.root.join(file))).cloned().collect())
            }
        };
        let [scripts, cpp] = [scripts, cpp].map(|own| crates.shared_cause().cloned().map_or(own, Reach::Everything));
        Ok(Some(Impact { root: project.root.clone(), scripts, cpp, rust }))
    }

    /// Also says how many test files are affected.
    pub fn keep_affected(&self, tests: &mut Vec<(usize, &TestCase)>, suites: &mut Vec<&Suite>) {
        let count_files =
            |tests: &[(usize, &TestCase)]| tests.iter().map(|(_, test)| &test.file).collect::<HashSet<_>>().len();
        let all = count_files(tests);
        tests.retain(|(_, test)| self.reach(test.language).includes(&test.file));
        suites.retain(|suite| self.scripts.includes(&suite.path));
        let cause = tests.iter().find_map(|(_, test)| match self.reach(test.language) {
            Reach::Everything(cause) => {
                Some(format!("; {} has a wide reach", cause.strip_prefix(&self.root).unwrap_or(cause)))
            }
            Reach::Files(_) => None,
        });
        status::note(format_args!(
            "{} of {all} test files are affected{}",
            count_files(tests),
            cause.unwrap_or_default()
        ));
    }

    fn reach(&self, language: Language) -> &Reach {
        match language {
            Language::Gdscript | Language::External => &self.scripts,
            Language::Cpp => &self.cpp,
            Language::Rust => &self.rust,
        }
    }
}

impl Reach {
    fn includes(&self, file: &str) -> bool {
        match self {
            Reach::Everything(_) => true,
            Reach::Files(files) => files.contains(file),
        }
    }
}

/// The changed files, without those that the tool or the editor writes.
fn changed_inputs(project: &Project, repository: &Repository) -> Result<BTreeSet<Utf8PathBuf>> {
    let outputs = outputs(project);
    let is_editor_cache = |path: &Utf8Path| path.iter().any(|name| name == ".godot");
    let mut changed = repository.changed_paths()?;
    changed.extend(ignored::recent_foundations(repository, project)?);
    changed.retain(|path| !is_editor_cache(path) && !outputs.iter().any(|output| path.starts_with(output)));
    Ok(changed)
}

fn outputs(project: &Project) -> Vec<Utf8PathBuf> {
    let outputs = OUTPUTS.iter().map(Utf8Path::new).chain([&*project.config.build_dir]);
    outputs.map(|output| project.root.join(output)).chain(files::coverage_folder(project)).collect()
}

fn is_prose(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    matches!(path.extension(), Some("md" | "rst" | "adoc")) || name.starts_with("LICENSE") || name == ".gitignore"
}

/// A script, scene, resource or imported asset, which no compiler reads.
pub fn is_engine_file(path: &Utf8Path) -> bool {
    ENGINE_KINDS.contains(&path.extension().unwrap_or_default()) || Utf8Path::new(&format!("{path}.import")).exists()
}
