//! Rust, as the pipeline sees it.

use std::collections::HashSet;

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::Serialize;
use serde_json::json;

use super::changes::ChangedLibraries;
use super::exports::PROVIDER_ENTRY;
use super::{Library, RustBuild, diagnosis, finder, llvm};
use crate::host::changes::{Changes, Reach};
use crate::host::coverage::Coverage;
use crate::host::engine::Engine;
use crate::host::language::{Build, Language, Staging};
use crate::host::project::Project;
use crate::host::stage::{Demand, Overlay, StageRequest, stage};
use crate::model::census::Census;
use crate::model::coverage::FileCoverage;
use crate::model::diagnosis::Check;
use crate::model::host::{BootHint, DebugEntry, Extension, Host, Provider};
use crate::model::options::BuildOptions;
use crate::model::test_case::{HostId, LanguageId, TestCase};

impl LanguageId {
    pub const RUST: LanguageId = LanguageId("rust");
}

pub struct Rust;

impl Language for Rust {
    fn id(&self) -> LanguageId {
        LanguageId::RUST
    }

    fn suffixes(&self) -> &[&str] {
        &["rs"]
    }

    fn find_tests(
        &self,
        project: &Project,
        _: &[Utf8PathBuf],
        options: &BuildOptions,
        census: &mut Census,
    ) -> Result<()> {
        census.sightings.extend(finder::find_tests(project, &options.packages));
        Ok(())
    }

    fn build(&self, project: &Project, options: &BuildOptions, needs_extension: bool) -> Result<Box<dyn Build>> {
        Ok(Box::new(super::build(project, options, needs_extension)?))
    }

    fn unpack(&self, _: &Project, packed: serde_json::Value) -> Result<Box<dyn Build>> {
        Ok(Box::new(serde_json::from_value::<RustBuild>(packed)?))
    }

    fn boot_hint(&self) -> Option<BootHint> {
        Some(diagnosis::explain_boot_failure)
    }

    fn diagnose(&self, project: &Project, engine: Option<&Engine>) -> Vec<Check> {
        diagnosis::diagnose(project, engine)
    }
}

impl Build for RustBuild {
    fn has_tests(&self) -> bool {
        self.libraries.iter().any(|library| library.runs_tests)
    }

    fn extensions(&self) -> &[Extension] {
        &self.extensions
    }

    fn prepare(&mut self, staging: &Staging, engine: &mut Engine) -> Result<Vec<(String, String)>> {
        staging.require_optimised(self.is_optimised || self.libraries.is_empty())?;
        let Some(coverage) = staging.coverage else { return Ok(Vec::new()) };
        if !self.counted.is_empty() {
            llvm::prepare(coverage, &self.counted, engine)?;
            self.counters = Some(staging.scratch.directory("profiles")?);
        } else if self.has_tests() || !self.extensions.is_empty() {
            coverage.cannot_count_build("Rust")?;
        }
        // With %m each library has one file, which its engines add to in turn.
        Ok(self.counters.iter().map(|dir| (llvm::PROFILE_VARIABLE.into(), format!("{dir}/%m.profraw"))).collect())
    }

    /// One for each crate with tests.
    fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>> {
        let tested = || self.libraries.iter().filter(|library| library.runs_tests);
        let stage_one = |(number, library): (usize, &Library)| {
            let options = ProviderOptions {
                other_packages: tested()
                    .map(|it| &*it.source.name)
                    .filter(|name| *name != library.source.name)
                    .collect(),
                workspace_root: &library.workspace_root,
                project_root: &staging.project.root,
            };
            let request = StageRequest {
                id: HostId { language: Rust.id(), number },
                provider: Provider {
                    name: "gdextest_provider_rust",
                    options: json!(options),
                    lists_tests: true,
                    boots_main_scene: staging.project.config.test.main_scene,
                    debug_entry: Some(debug_entry),
                    ..Provider::default()
                },
                godot_dir: library.source.godot_dir.as_deref(),
                extensions: &extensions_of_host(library, self, staging.extensions),
                overlay: &Overlay::new(),
                demand: staging.imports(Demand::Everything),
            };
            stage(staging.project, engine, &request, &staging.scratch.directory("rust")?)
        };
        tested().enumerate().map(stage_one).collect()
    }

    fn claim_changes(&self, changes: &mut Changes) {
        let Some(inputs) = self.inputs(changes.project) else { return };
        let changed = ChangedLibraries::new(&inputs, &self.whole_workspaces, &mut changes.unclaimed);
        changes.in_shared_extension = changed.shared_cause().cloned().or(changes.in_shared_extension.take());
        changes.extension_sources.extend(changed.sources().into_iter().map(Into::into));
    }

    fn affected(&self, changes: &mut Changes, test_files: &HashSet<&String>) -> Result<Reach> {
        // Whatever Rust code refers to in the project counts as part of the boot, and so reaches everything.
        if let everything @ Reach::Everything(_) = changes.reach_in_project()? {
            return Ok(everything);
        }
        // Libraries from an archive come without dependency files, and all their tests are then in doubt.
        let inputs = self.inputs(changes.project).unwrap_or_default();
        let accounted_for = if inputs.is_empty() { &[] } else { self.whole_workspaces.as_slice() };
        let changed = ChangedLibraries::new(&inputs, accounted_for, &mut changes.all.clone());
        let affected = test_files.iter().filter(|file| changed.affect(&changes.project.root.join(file)));
        Ok(Reach::Files(affected.map(ToString::to_string).collect()))
    }

    fn coverage(&self, coverage: &Coverage, _: &[&TestCase]) -> Result<Vec<FileCoverage>> {
        let Some(profiles) = &self.counters else { return Ok(Vec::new()) };
        let read = |workspace| llvm::read(workspace, profiles, tempfile::tempdir()?.path().try_into()?);
        let files = self.counted.iter().map(read).collect::<Result<Vec<_>>>();
        Ok(coverage.own_files(files.context("cannot read the coverage counters of the Rust code")?.concat()))
    }

    fn pack(&self) -> serde_json::Value {
        json!(self)
    }
}

/// What src/rust/src/worker.rs reads.
#[derive(Serialize)]
struct ProviderOptions<'a> {
    other_packages: Vec<&'a str>,
    workspace_root: &'a Utf8Path,
    project_root: &'a Utf8Path,
}

fn debug_entry(test: &TestCase) -> DebugEntry {
    let function = format!("{}::{}", test.suite, test.name);
    if !test.is_async {
        return DebugEntry { function, lldb_pattern: None };
    }
    // The function itself only makes the future, and each debugger has its own name for that.
    let lldb_pattern = Some(format!("^{function}::[^:]*closure[^:]*(::h[0-9a-f]+)?$"));
    DebugEntry { function: format!("{function}::{{async_fn#0}}"), lldb_pattern }
}

/// The tested library, its neighbours in the same Godot project, and its second entry point, which is the provider.
fn extensions_of_host(tested: &Library, build: &RustBuild, others: &[Extension]) -> Vec<Extension> {
    let neighbours = build.libraries.iter().filter(|library| library.loads_beside(tested));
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
        origin: Default::default(),
    };
    let natives = [tested].into_iter().chain(neighbours).map(|library| &library.extension);
    natives.chain(others).cloned().chain([provider]).collect()
}
