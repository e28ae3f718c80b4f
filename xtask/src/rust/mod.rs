//! Builds Rust extensions with their tests.

mod cargo;
mod crates;
mod diagnosis;
mod exports;
mod finder;
mod inputs;
pub mod modules;

use anyhow::{Context, Result, bail};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};
use serde_json::json;

pub use self::crates::{Crate, Workspace, discover};
pub use self::diagnosis::{diagnose, explain_boot_failure, is_from_registry, is_supported};
use self::exports::{Exports, PROVIDER_ENTRY};
pub use self::finder::find_tests;
pub use self::inputs::LibraryInputs;
use crate::cli::BuildArgs;
use crate::coverage::llvm::{CountedLibraries, Readers};
use crate::engine::Engine;
use crate::host::{Extension, Host};
use crate::project::Project;
use crate::stage::{Overlay, StageArgs, StageRequest};
use crate::test_case::Language;

/// The name of the test crate, and of the feature that enables it.
pub const TEST_CRATE: &str = "gdextest";

#[derive(clap::Args, Clone, Debug, Default)]
#[command(next_help_heading = "Cargo")]
pub struct CargoArgs {
    /// Run the Rust tests of this package only (repeatable)
    #[arg(short = 'p', long = "package", value_name = "NAME")]
    pub packages: Vec<String>,
    /// Cargo features to enable, separated by commas or spaces
    #[arg(short = 'F', long, value_name = "FEATURES")]
    pub features: Vec<String>,
    /// Enable every Cargo feature
    #[arg(long)]
    pub all_features: bool,
    /// Leave out the `default` Cargo feature
    #[arg(long)]
    pub no_default_features: bool,
    /// Fail if Cargo.lock would change
    #[arg(long)]
    pub locked: bool,
}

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
}

impl RustBuild {
    pub fn has_tests(&self) -> bool {
        self.libraries.iter().any(|library| library.runs_tests)
    }
}

#[derive(Debug, Serialize, Deserialize)]
struct Library {
    source: Crate,
    workspace_root: Utf8PathBuf,
    extension: Extension,
    runs_tests: bool,
}

/// Builds the crates that have tests. `needs_extension` asks for the other extension crates too.
pub fn build(project: &Project, args: &BuildArgs, needs_extension: bool) -> Result<RustBuild> {
    let workspaces = discover(project)?;
    let all: Vec<&Crate> = workspaces.iter().flat_map(|workspace| &workspace.crates).collect();
    check_packages(&args.cargo.packages, &all)?;
    let is_selected = |source: &Crate| args.cargo.packages.is_empty() || args.cargo.packages.contains(&source.name);
    let is_tested = |source: &Crate| source.has_tests() && is_selected(source);
    // Whatever a host loads is built first, so that no test meets a stale library.
    let is_needed = |source: &Crate| {
        let shares_a_host = all.iter().any(|tested| is_tested(tested) && source.loads_beside(tested));
        is_tested(source) || shares_a_host || needs_extension && source.serves(project)
    };

    let mut build = RustBuild::default();
    for workspace in &workspaces {
        let needed: Vec<_> = workspace.crates.iter().filter(|source| is_needed(source)).collect();
        let readers = needed.first().filter(|_| args.counts_lines).map(|it| Readers::find(it.dir())).transpose()?;
        let paths = cargo::build(workspace, &needed, is_tested, args)?;
        build.whole_workspaces.extend((needed.len() == workspace.native_libraries()).then(|| workspace.root.clone()));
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

/// Stages a host for each crate with tests, below the empty directory `dir`.
pub fn stage(
    project: &Project,
    engine: &Engine,
    build: &RustBuild,
    others: &[Extension],
    args: &StageArgs,
    dir: &Utf8Path,
) -> Result<Vec<Host>> {
    let tested = || build.libraries.iter().filter(|library| library.runs_tests);
    let stage_one = |library: &Library| {
        let source = &library.source;
        let godot_dir = source.godot_dir.as_deref();
        let extensions = extensions_of_host(library, build, others);
        let request = StageRequest {
            language: Language::Rust,
            godot_dir,
            extensions: &extensions,
            overlay: &Overlay::new(),
            args,
        };
        let dir = dir.join(&source.name);
        std::fs::create_dir_all(&dir).with_context(|| format!("cannot create {dir}"))?;
        let mut host = crate::stage::stage(project, engine, &request, &dir)?;
        let other_packages: Vec<_> =
            tested().map(|other| &other.source.name).filter(|name| **name != source.name).collect();
        host.options.extend([
            ("other_packages".into(), json!(other_packages)),
            ("workspace_root".into(), json!(library.workspace_root)),
            ("project_root".into(), json!(project.root)),
        ]);
        Ok(host)
    };
    tested().map(stage_one).collect()
}

/// The tested library, its neighbours in the same Godot project, and its second entry point, which is the provider.
fn extensions_of_host(tested: &Library, build: &RustBuild, others: &[Extension]) -> Vec<Extension> {
    let neighbours = build.libraries.iter().filter(|library| library.source.loads_beside(&tested.source));
    let is_in_project =
        |manifest: &Utf8PathBuf| tested.source.godot_dir.as_ref().is_some_and(|dir| manifest.starts_with(dir));
    let others = others.iter().filter(|other| {
        let is_rust = build.libraries.iter().any(|library| library.extension.library == other.library);
        !is_rust && (other.manifests.is_empty() || other.manifests.iter().any(is_in_project))
    });
    let provider = Extension {
        library: tested.extension.library.clone(),
        entry_symbol: PROVIDER_ENTRY.into(),
        manifests: Vec::new(),
    };
    let natives = [tested].into_iter().chain(neighbours).map(|library| &library.extension);
    natives.chain(others).cloned().chain([provider]).collect()
}
