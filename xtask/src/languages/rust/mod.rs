//! Builds Rust extensions with their tests.

mod attributes;
mod cargo;
mod changes;
mod crates;
mod diagnosis;
mod exports;
mod finder;
mod language;
mod llvm;
mod modules;
pub mod scaffold;

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

pub use self::crates::{Crate, Workspace, discover};
pub use self::diagnosis::{explain_boot_failure, is_from_registry, is_supported};
use self::exports::Exports;
pub use self::language::Rust;
use self::llvm::{CountedLibraries, Readers};
use crate::host::project::Project;
use crate::model::host::Extension;
use crate::model::options::BuildOptions;

/// The name of the test crate, and of the feature that enables it.
pub const TEST_CRATE: &str = "gdextest";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RustBuild {
    /// The project's extensions, freshly built, for the hosts of other languages.
    pub extensions: Vec<Extension>,
    libraries: Vec<Library>,
    #[serde(skip)]
    pub counted: Vec<CountedLibraries>,
    /// The roots of the workspaces in which every library that an engine could load was built.
    #[serde(skip)]
    pub whole_workspaces: Vec<Utf8PathBuf>,
    /// Where the engines of this run write their counters.
    #[serde(skip)]
    counters: Option<Utf8PathBuf>,
}

#[derive(Debug, Serialize, Deserialize)]
struct Library {
    source: Crate,
    workspace_root: Utf8PathBuf,
    extension: Extension,
    runs_tests: bool,
}

/// Builds the crates that have tests. `needs_extension` asks for the other extension crates too.
pub fn build(project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<RustBuild> {
    let workspaces = discover(project)?;
    let all: Vec<&Crate> = workspaces.iter().flat_map(|workspace| &workspace.crates).collect();
    check_packages(&options.packages, &all)?;
    let is_selected = |source: &Crate| options.packages.is_empty() || options.packages.contains(&source.name);
    let is_tested = |source: &Crate| source.has_tests() && is_selected(source);
    // Whatever a host loads is built first, so that no test meets a stale library.
    let is_needed = |source: &Crate| {
        let shares_a_host = all.iter().any(|tested| is_tested(tested) && source.loads_beside(tested));
        is_tested(source) || shares_a_host || needs_extension && source.serves(project)
    };

    let mut build = RustBuild::default();
    for workspace in &workspaces {
        let needed: Vec<_> = workspace.crates.iter().filter(|source| is_needed(source)).collect();
        let readers = match needed.first() {
            Some(source) if options.counts_lines => Some(Readers::find(source.dir())?),
            _ => None,
        };
        let paths = cargo::build(workspace, &needed, is_tested, options)?;
        if needed.len() == workspace.native_libraries() {
            build.whole_workspaces.push(workspace.root.clone());
        }
        build.counted.extend(readers.map(|readers| counted_libraries(workspace, paths.clone(), readers)));
        for (source, path) in needed.into_iter().zip(paths) {
            build.libraries.push(inspect(workspace, source, path, is_tested(source))?);
        }
    }
    let shared = build.libraries.iter().filter(|library| library.source.serves(project));
    build.extensions = shared.map(|library| library.extension.clone()).collect();
    Ok(build)
}

fn counted_libraries(workspace: &Workspace, libraries: Vec<Utf8PathBuf>, readers: Readers) -> CountedLibraries {
    let tests_another = |tests: &&Crate| {
        let mut linked = workspace.crates.iter().filter(|other| tests.dependency(&other.name).is_some());
        tests.is_test_crate() && tests.entry_symbol.is_none() && linked.next().is_some()
    };
    let test_folders =
        workspace.crates.iter().filter(tests_another).map(|tests| tests.library.src_path.with_file_name(""));
    let targets = workspace.metadata.packages.iter().flat_map(|member| &member.targets);
    CountedLibraries {
        libraries,
        readers,
        not_the_product: test_folders.chain([workspace.build_dir().to_owned()]).collect(),
        crate_roots: targets.map(|target| target.src_path.clone()).collect(),
        outsiders: workspace.outsiders(),
    }
}

fn check_packages(requested: &[String], crates: &[&Crate]) -> Result<()> {
    let names: Vec<_> = crates.iter().map(|source| source.name.as_str()).collect();
    match requested.iter().find(|name| !names.contains(&name.as_str())) {
        Some(name) if names.is_empty() => bail!("-p {name}: the project has no cdylib crate that depends on `godot`"),
        Some(name) => bail!("-p {name}: no such extension crate; the project has {}", names.join(", ")),
        None => Ok(()),
    }
}

fn inspect(workspace: &Workspace, source: &Crate, path: Utf8PathBuf, is_tested: bool) -> Result<Library> {
    let exports = Exports::read(&path)?;
    let explain = || format!("cannot load the crate {}", source.name);
    let entry_symbol = exports.entry_symbol(source.entry_symbol.as_deref()).with_context(explain)?;
    let runs_tests = is_tested && exports.has_provider().with_context(explain)?;
    let extension = Extension { library: path, entry_symbol, manifests: source.manifests.clone() };
    Ok(Library { source: source.clone(), workspace_root: workspace.root.clone(), extension, runs_tests })
}
