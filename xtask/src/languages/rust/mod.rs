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
mod test_target;

use anyhow::{Context, Result, bail};
use camino::Utf8PathBuf;
use serde::{Deserialize, Serialize};

pub use self::crates::{COPY, is_in_copy};
use self::crates::{Crate, Workspace, discover};
use self::exports::Exports;
pub use self::language::Rust;
use self::llvm::{CountedLibraries, Readers};
use self::test_target::TestTarget;
use crate::host::engine::{self, Search};
use crate::host::project::Project;
use crate::model::host::{Extension, Origin};
use crate::model::options::BuildOptions;

/// The name of the crate that has the test API, and of the feature that enables it.
const OUR_CRATE: &str = "gdextest";

#[derive(Debug, Default, Serialize, Deserialize)]
pub struct RustBuild {
    /// The project's extensions, freshly built, for the hosts of other languages.
    pub extensions: Vec<Extension>,
    libraries: Vec<Library>,
    #[serde(default)]
    is_optimised: bool,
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
    /// It is the crate's test target, which only the host of its own tests loads.
    #[serde(default)]
    is_test_target: bool,
    /// What a test target was built from, if that is known.
    #[serde(skip)]
    test_target_inputs: Option<Vec<Utf8PathBuf>>,
}

impl Library {
    /// Whether the hosts of the project's GDScript and C++ suites load it.
    fn serves(&self, project: &Project) -> bool {
        !self.is_test_target && self.source.serves(project)
    }

    fn loads_beside(&self, tested: &Library) -> bool {
        !self.is_test_target && self.source.loads_beside(&tested.source)
    }
}

/// Builds the crates that have tests. `needs_extension` asks for the other extension crates too.
pub fn build(project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<RustBuild> {
    let workspaces = discover(project)?;
    let all: Vec<&Crate> = workspaces.iter().flat_map(Workspace::all_crates).collect();
    check_packages(&options.packages, &all)?;
    let is_selected = |source: &Crate| options.packages.is_empty() || options.packages.contains(&source.name);
    let is_tested = |source: &Crate| source.has_tests() && is_selected(source) && !options.skips_tests;
    let has_tests_built_in = |source: &Crate| is_tested(source) && !source.has_dev_dependency();
    // Whatever a host loads is built first, so that no test meets a stale library.
    let is_needed = |source: &Crate| {
        let shares_a_host = all.iter().any(|tested| is_tested(tested) && source.loads_beside(tested));
        has_tests_built_in(source) || shares_a_host || needs_extension && source.serves(project)
    };

    let mut build = RustBuild { is_optimised: options.release, ..RustBuild::default() };
    for workspace in &workspaces {
        let needed: Vec<_> = workspace.extensions.iter().filter(|source| is_needed(source)).collect();
        let used: Vec<_> = workspace.all_crates().filter(|source| is_tested(source)).chain(needed.clone()).collect();
        let Some(first) = used.first() else { continue };
        // Features on the command line may choose another API than the manifests do.
        let has_own_features = !options.features.is_empty() || options.all_features || options.no_default_features;
        if !has_own_features && let Ok(Search::Found(engine)) = engine::find(project) {
            used.iter().try_for_each(|source| diagnosis::check_api(workspace, source, &engine))?;
        }
        let readers = options.counts_lines.then(|| Readers::find(first.dir())).transpose()?;
        let mut libraries = Vec::new();
        for (source, path) in needed.iter().zip(cargo::build(workspace, &needed, has_tests_built_in, options)?) {
            // Without an entry it is only a library, though it is built as a cdylib.
            if Exports::read(&path)?.has_entry() || !source.manifests.is_empty() || source.our_dependency().is_none() {
                libraries.push(inspect(workspace, source, path, has_tests_built_in(source), options)?);
            }
        }
        for source in workspace.all_crates().filter(|source| is_tested(source)) {
            if source.has_dev_dependency() || !libraries.iter().any(|library| holds_tests(workspace, library, source)) {
                let TestTarget { library, inputs } = test_target::build(workspace, source, options)?;
                let library = inspect(workspace, source, library, true, options)?;
                libraries.push(Library { is_test_target: true, test_target_inputs: inputs, ..library });
            }
        }
        let is_built = |source: &&Crate| libraries.iter().any(|library| library.source.name == source.name);
        if workspace.extensions.iter().filter(is_built).count() == workspace.native_libraries() {
            build.whole_workspaces.push(workspace.root.clone());
        }
        let paths = libraries.iter().map(|library| library.extension.library.clone()).collect();
        build.counted.extend(readers.map(|readers| counted_libraries(workspace, paths, readers)));
        build.libraries.extend(libraries);
    }
    let shared = build.libraries.iter().filter(|library| library.serves(project));
    build.extensions = shared.map(|library| library.extension.clone()).collect();
    Ok(build)
}

/// Whether the feature `gdextest` has put the tests of `source` into `library`.
fn holds_tests(workspace: &Workspace, library: &Library, source: &Crate) -> bool {
    let is_linked = || workspace.tested_libraries(&library.source).iter().any(|linked| linked.id == source.package.id);
    library.source.name == source.name || library.runs_tests && !library.is_test_target && is_linked()
}

fn counted_libraries(workspace: &Workspace, libraries: Vec<Utf8PathBuf>, readers: Readers) -> CountedLibraries {
    let tests_another = |tests: &&Crate| {
        let mut linked = workspace.extensions.iter().filter(|other| tests.dependency(&other.name).is_some());
        tests.is_test_crate() && tests.entry_symbol.is_none() && linked.next().is_some()
    };
    let test_folders =
        workspace.extensions.iter().filter(tests_another).map(|tests| tests.library.src_path.with_file_name(""));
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
        Some(name) if names.is_empty() => {
            bail!("-p {name}: the project has no Rust extension, and no crate with tests")
        }
        Some(name) => bail!("-p {name}: no such crate; the project has {}", names.join(", ")),
        None => Ok(()),
    }
}

fn inspect(
    workspace: &Workspace,
    source: &Crate,
    path: Utf8PathBuf,
    is_tested: bool,
    options: &BuildOptions,
) -> Result<Library> {
    let exports = Exports::read(&path)?;
    let explain = || format!("cannot load the crate {}", source.name);
    let entry_symbol = match exports.entry_symbol(source.entry_symbol.as_deref()) {
        // `gdextest check` reports a wrong symbol as a fault of the manifest, and goes on.
        Err(_) if options.skips_tests => exports.entry_symbol(None),
        found => found,
    };
    let entry_symbol = entry_symbol.with_context(explain)?;
    let runs_tests = is_tested && exports.has_provider().with_context(explain)?;
    let in_usual_folder = workspace.root.join("target/debug").join(path.file_name().unwrap_or_default());
    let api_version = diagnosis::api_level(workspace, source).map(|minor| format!("4.{minor}"));
    let origin = Origin { outputs: vec![path.clone(), in_usual_folder], api_version };
    let extension = Extension { library: path, entry_symbol, manifests: source.manifests.clone(), origin };
    Ok(Library {
        source: source.clone(),
        workspace_root: workspace.root.clone(),
        extension,
        runs_tests,
        is_test_target: false,
        test_target_inputs: None,
    })
}
