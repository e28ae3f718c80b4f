//! What has changed since a commit, and which files of the Godot project that may affect. When in doubt, a test runs.

mod graph;
mod ignored;
mod loaders;
mod references;
mod scripts;
mod unresolved;

use std::collections::{BTreeSet, HashSet};

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::graph::owner;
pub use self::ignored::files_below;
pub use self::loaders::paths_read_by_native_code;
pub use self::references::{References, declared_names, is_text};
use super::git::Repository;
use super::project::Project;
use crate::model::paths::{HISTORY_FOLDER, HTML_REPORT, LCOV_FILE};

/// What the tool itself leaves in a project.
const OUTPUTS: [&str; 3] = [LCOV_FILE, HISTORY_FOLDER, HTML_REPORT];
const ENGINE_KINDS: [&str; 9] = ["gd", "uid", "import", "tscn", "tres", "scn", "res", "gdshader", "gdsnap"];

/// Paths are absolute. Each language says here what it knows, for the others to take into account.
pub struct Changes<'a> {
    pub project: &'a Project,
    pub all: BTreeSet<Utf8PathBuf>,
    /// Those that no language has accounted for.
    pub unclaimed: BTreeSet<Utf8PathBuf>,
    /// A changed file that goes into an extension which the other languages' tests load.
    pub in_shared_extension: Option<Utf8PathBuf>,
    /// Sources of extensions. What they name in the Godot project may affect any test.
    pub extension_sources: HashSet<Utf8PathBuf>,
    /// An extension's sources are not listed, so the whole repository is searched for them.
    pub has_unlisted_sources: bool,
    /// A test framework's settings, relative to the Godot project, and the scripts that it runs around every suite.
    pub settings_files: Vec<&'static str>,
    pub hook_scripts: Vec<String>,
    /// The addons of test frameworks, each with a final slash. They load only what a suite gives them.
    pub framework_folders: Vec<&'static str>,
    repository: Repository,
    in_project: Option<Reach>,
}

/// The test files that changes may affect.
#[derive(Clone)]
pub enum Reach {
    /// Because of this file.
    Everything(Utf8PathBuf),
    Files(HashSet<String>),
}

impl<'a> Changes<'a> {
    /// Leaves out what the tool or the editor writes. `inputs` are files that count even if git ignores them.
    pub fn since(commit: &str, project: &'a Project, inputs: &[Utf8PathBuf]) -> Result<Changes<'a>> {
        let repository = Repository::open(&project.root, commit).context("cannot tell what has changed")?;
        let outputs = outputs(project);
        let is_editor_cache = |path: &Utf8Path| path.iter().any(|name| name == ".godot");
        let mut all = repository.changed_paths()?;
        all.extend(ignored::recently_written(&repository, &project.root, inputs)?);
        all.retain(|path| !is_editor_cache(path) && !outputs.iter().any(|output| path.starts_with(output)));
        Ok(Changes {
            project,
            unclaimed: all.clone(),
            all,
            in_shared_extension: None,
            extension_sources: HashSet::new(),
            has_unlisted_sources: false,
            settings_files: Vec::new(),
            hook_scripts: Vec::new(),
            framework_folders: Vec::new(),
            repository,
            in_project: None,
        })
    }

    /// The `res://` paths that the unclaimed changes reach. Everything, if they reach the engine's boot.
    pub fn reach_in_project(&mut self) -> Result<Reach> {
        let reach = self.in_project.take().map_or_else(|| scripts::reach(self), Ok)?;
        Ok(self.in_project.insert(reach).clone())
    }
}

impl Reach {
    pub fn includes(&self, file: &str) -> bool {
        match self {
            Reach::Everything(_) => true,
            Reach::Files(files) => files.contains(file),
        }
    }
}

fn outputs(project: &Project) -> Vec<Utf8PathBuf> {
    let outputs = OUTPUTS.iter().map(Utf8Path::new).chain([&*project.config.build_dir]);
    outputs.map(|output| project.root.join(output)).chain(project.coverage_folder()).collect()
}

pub fn is_prose(path: &Utf8Path) -> bool {
    let name = path.file_name().unwrap_or_default();
    matches!(path.extension(), Some("md" | "rst" | "adoc")) || name.starts_with("LICENSE") || name == ".gitignore"
}

/// A script, scene, resource or imported asset, which no compiler reads.
pub fn is_engine_file(path: &Utf8Path) -> bool {
    ENGINE_KINDS.contains(&path.extension().unwrap_or_default()) || Utf8Path::new(&format!("{path}.import")).exists()
}
