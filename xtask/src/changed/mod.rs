//! `--changed-only` and `--changed-since`: keeps the tests that a change may affect. When in doubt, a test runs.

mod git;
mod graph;
mod native;
mod references;
mod scripts;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use self::git::Repository;
use crate::cpp::{self, CppBuild, Unit};
use crate::gdscript::Suite;
use crate::project::Project;
use crate::status;
use crate::test_case::{Language, TestCase};

/// What the tool itself leaves in a project.
const OUTPUTS: [&str; 4] =
    [crate::coverage::LCOV_FILE, ".gdtest-history", "gdtest-report.html", "gdextest-report.html"];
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
    /// A crate is one unit, and its tests run in the user's project.
    rust: Reach,
    root: Utf8PathBuf,
}

impl Impact {
    /// None without one of the flags. `native` are all the tests that the native hosts listed.
    pub fn of(
        args: &ChangedArgs,
        project: &Project,
        native: &[(usize, &TestCase)],
        build: &CppBuild,
    ) -> Result<Option<Impact>> {
        let Some(reference) = args.changed_since.as_deref().or(args.changed_only.then_some("HEAD")) else {
            return Ok(None);
        };
        let repository = Repository::open(&project.root, reference).context("cannot tell what has changed")?;
        let mut changed = repository.changed_paths()?;
        let outputs = OUTPUTS.iter().map(Utf8Path::new).chain([&*project.config.build_dir]);
        let outputs: Vec<_> = outputs.map(|output| project.root.join(output)).collect();
        let is_editor_cache = |path: &Utf8Path| path.iter().any(|name| name == ".godot");
        changed.retain(|path| !is_editor_cache(path) && !outputs.iter().any(|output| path.starts_with(output)));

        // A library from an archive comes without these, and all its tests are then in doubt.
        let units = build.tests.as_ref().and_then(|_| cpp::units(project).ok()).unwrap_or_default();
        let cpp = cpp_reach(project, native, &units, &mut changed)?;
        let scripts = match (&project.godot_dir, changed.iter().find(|path| project.config_files.contains(path))) {
            (_, Some(config)) => Reach::Everything(config.clone()),
            (Some(dir), None) if !changed.is_empty() => scripts::reach(project, dir, &repository, &changed)?,
            _ => Reach::Files(HashSet::new()),
        };
        let rust =
            changed.into_iter().find(|path| !is_prose(path)).map_or(Reach::Files(HashSet::new()), Reach::Everything);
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

/// Takes the files that only C++ suites use out of `changed`.
fn cpp_reach(
    project: &Project,
    tests: &[(usize, &TestCase)],
    units: &[Unit],
    changed: &mut BTreeSet<Utf8PathBuf>,
) -> Result<Reach> {
    let names: HashSet<_> = tests
        .iter()
        .map(|(_, test)| test)
        .filter(|test| test.language == Language::Cpp)
        .map(|test| &test.file)
        .collect();
    let suite_files: HashSet<_> = names.iter().map(|file| project.root.join(file)).collect();
    let is_input = |path: &Utf8Path| units.iter().any(|unit| unit.inputs.iter().any(|input| input == path));
    // A test that no unit accounts for is in doubt.
    let mut files: HashSet<String> = names
        .iter()
        .filter(|file| !changed.is_empty() && !is_input(&project.root.join(file)))
        .map(|file| file.to_string())
        .collect();
    let fixture = &project.config.fixture;
    let sees_project_files = !fixture.assets.is_empty() || project.config.host.bootstrap.is_some();
    let mut cause = None;
    for path in changed.clone() {
        if let Some(suites) = native::suites_using(&path, units, &suite_files)? {
            let is_affected = |file: &str| suites.iter().any(|unit| unit.inputs.contains(&project.root.join(file)));
            files.extend(names.iter().filter(|file| is_affected(file)).map(|file| file.to_string()));
            changed.remove(&path);
        } else if is_input(&path) || !(is_prose(&path) || (is_engine_file(&path) && !sees_project_files)) {
            cause = cause.or(Some(path));
        }
    }
    Ok(cause.map_or(Reach::Files(files), Reach::Everything))
}

fn is_prose(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    matches!(path.extension(), Some("md" | "rst" | "adoc")) || name.starts_with("LICENSE") || name == ".gitignore"
}

/// A script, scene, resource or imported asset, which no compiler reads.
fn is_engine_file(path: &Utf8Path) -> bool {
    ENGINE_KINDS.contains(&path.extension().unwrap_or_default()) || Utf8Path::new(&format!("{path}.import")).exists()
}
