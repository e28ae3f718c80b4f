//! GDScript, as the pipeline sees it. There is nothing to compile: its build is the text that a run puts in place of
//! the project's scripts.

use anyhow::{Context, Result};
use camino::{Utf8Path, Utf8PathBuf};

use super::coverage::{Instrumented, counted_files};
use super::hosted::{GutSettings, hosted_options};
use super::hosts::{self, HostKind};
use super::provider_options::{ProviderOptions, SpecialScripts};
use super::{
    HOST, SUITE_SUFFIXES, built_in_scripts, csharp, editor_host, external, finder, is_support, mutants, own_runners,
    rewrite,
};
use crate::host::addons::TEST_FRAMEWORKS;
use crate::host::changes::Changes;
use crate::host::coverage::Coverage;
use crate::host::disk::real_path;
use crate::host::engine::Engine;
use crate::host::godot::syntax::{Script, read_rewritable};
use crate::host::godot::{res_path, resolve};
use crate::host::language::{Build, Language, Staging};
use crate::host::project::Project;
use crate::host::stage::{Demand, Overlay, StageRequest, stage};
use crate::model::census::Census;
use crate::model::coverage::FileCoverage;
use crate::model::embedded;
use crate::model::host::{Host, Observer, Provider};
use crate::model::mutants::Mutation;
use crate::model::options::BuildOptions;
use crate::model::paths::{file_of, in_addon};
use crate::model::settings::{DisplayMode, HostMode};
use crate::model::suite::Suite;
use crate::model::test_case::{HostId, LanguageId, TestCase};

const MUTATION_OBSERVER: &str = concat!("res://", in_addon!("mutation_observer.gd"));
/// What gdtest's `harness` setting held unless the user had a worker of their own.
const GDTEST_HARNESS: &str = "addons/gdtest/gdtest_worker.gd";

impl LanguageId {
    pub const GDSCRIPT: LanguageId = LanguageId("gdscript");
}

pub struct Gdscript;

impl Language for Gdscript {
    fn id(&self) -> LanguageId {
        HOST.language
    }

    fn suffixes(&self) -> &[&str] {
        &SUITE_SUFFIXES
    }

    fn find_tests(
        &self,
        project: &Project,
        targets: &[Utf8PathBuf],
        _: &BuildOptions,
        census: &mut Census,
    ) -> Result<()> {
        census.external.extend(external::find(project)?);
        finder::find_tests(project, targets, census)?;
        own_runners::add_to_census(project, census)?;
        built_in_scripts::add_to_census(project, census)?;
        csharp::add_to_census(project, census)?;
        for suite in census.suites.iter_mut().filter(|it| it.host.language == HOST.language && it.hosted_by.is_none()) {
            suite.is_support = is_support(&suite.path);
            (suite.bench_prefix, suite.disabled_prefix) = (Some("bench_"), Some("xtest_"));
        }
        Ok(())
    }

    fn build(&self, _: &Project, _: &BuildOptions, _: bool) -> Result<Box<dyn Build>> {
        Ok(Box::new(Scripts::default()))
    }
}

#[derive(Default)]
struct Scripts {
    overlay: Overlay,
    /// Mutation counts lines too, to learn which tests reach each mutant.
    counters: Option<Instrumented>,
    /// The `res://` path and the text of the script that `--mutate` names.
    mutated: Option<(String, String)>,
}

impl Build for Scripts {
    fn prepare(&mut self, staging: &Staging, _: &mut Engine) -> Result<Vec<(String, String)>> {
        let project = staging.project;
        // It is called for each engine of a run.
        self.overlay.clear();
        self.mutated = staging.options.mutate.as_ref().map(|file| read_mutated(project, file)).transpose()?;
        let Some(dir) = &project.godot_dir else { return Ok(Vec::new()) };
        let counted = match (&self.mutated, staging.coverage) {
            (Some((path, _)), _) => vec![file_of(path).into()],
            (None, Some(coverage)) => counted_files(coverage, dir, staging.all_suites),
            (None, None) => return Ok(Vec::new()),
        };
        self.counters = Some(Instrumented::new(dir, counted, &mut self.overlay, staging.scratch)?);
        Ok(Vec::new())
    }

    fn hosts(&self, staging: &Staging, engine: &Engine) -> Result<Vec<Host>> {
        let (overlay, observers) = match &self.mutated {
            Some((path, source)) if staging.is_for_mutants => {
                // Being in the overlay makes the script a file of the staged project's own, which the tool may write to.
                let mut overlay = Overlay::from([(path.clone(), source.clone())]);
                overlay.insert(MUTATION_OBSERVER.into(), embedded::text("templates/mutate/observer.gd").into());
                (overlay, vec![Observer { script: MUTATION_OBSERVER, argument: path.clone() }])
            }
            _ => (self.overlay.clone(), self.counters.iter().map(Instrumented::observer).collect()),
        };
        let groups = hosts::group(staging.selected_suites, &staging.project.config);
        groups
            .iter()
            .map(|(id, suites)| stage_scripts(staging, engine, *id, suites, overlay.clone(), &observers))
            .collect()
    }

    fn claim_changes(&self, changes: &mut Changes) {
        let gut = GutSettings::read(changes.project).unwrap_or_default();
        changes.settings_files.extend(GutSettings::FILES);
        changes.framework_folders.extend(TEST_FRAMEWORKS);
        changes.hook_scripts.extend(gut.hook_scripts().map(|(_, path)| path.to_owned()));
    }

    fn coverage(&self, coverage: &Coverage, _: &[&TestCase]) -> Result<Vec<FileCoverage>> {
        let (Some(counters), Some(dir)) = (&self.counters, &coverage.project.godot_dir) else { return Ok(Vec::new()) };
        let path = |file: &Utf8Path| coverage.project.relative(&dir.join(file));
        Ok(counters.totals()?.map(|file| FileCoverage { path: path(&file.path), ..file }).collect())
    }

    fn mutation(&self) -> Result<Option<Mutation>> {
        let (Some((path, source)), Some(counters)) = (self.mutated.clone(), &self.counters) else { return Ok(None) };
        let mutants = mutants::all(&Script::parse(&source));
        Ok(Some(Mutation { path, source, mutants, steps: counters.steps()? }))
    }
}

fn stage_scripts(
    staging: &Staging,
    engine: &Engine,
    id: HostId,
    suites: &[&Suite],
    mut overlay: Overlay,
    observers: &[Observer],
) -> Result<Host> {
    let Staging { project, options, extensions, .. } = *staging;
    let kind = HostKind::of(id, &project.config);
    kind.warn_of_idle_settings(suites, &project.config);
    let hosted = hosted_options(project, suites)?;
    let is_edited = |file: &str| options.edited_suites.as_ref().is_none_or(|all| all.iter().any(|it| it == file));
    let to_stage: Vec<&Suite> = suites.iter().copied().filter(|suite| suite.files().any(is_edited)).collect();
    let special = SpecialScripts::of(project);
    if options.no_rewrite {
        rewrite::add_tripwires(project, &to_stage, &mut overlay);
    } else {
        // A kept engine has its suites already, and rewritten in more ways than this one.
        let is_kept = |path: &str| has_file(suites, path) && !has_file(&to_stage, path);
        rewrite::rewrite_accessors(project, special.muting.iter().filter(|path| !is_kept(path)), &mut overlay);
        rewrite::rewrite_suites(project, &to_stage, options.build.debug.is_some(), &mut overlay);
    }
    if options.watch {
        own_files(project, &to_stage, &mut overlay);
    }
    if kind.mode == HostMode::Editor {
        editor_host::add_to(&mut overlay, project, &to_stage)?;
    }
    // The editor imports what is missing, a window has an icon, and a game may load anything.
    let needs_every_asset = kind.mode == HostMode::Editor
        || kind.display == DisplayMode::Windowed
        || kind.boots_main_scene
        || !extensions.is_empty();
    let demand = staging.imports(if needs_every_asset { Demand::Everything } else { Demand::ForScripts });
    let harness = project.config.test.harness.as_deref().map(|path| path.trim_start_matches("res://"));
    let provider = Provider {
        name: concat!("res://", in_addon!("provider.gd")),
        options: serde_json::json!(ProviderOptions::new(staging, suites, hosted, special)),
        observers: observers.into(),
        harness: harness.filter(|path| *path != GDTEST_HARNESS).map(|path| format!("res://{path}")),
        boots_main_scene: kind.boots_main_scene && kind.mode == HostMode::Runtime,
        ..Provider::default()
    };
    let godot_dir = project.godot_dir.as_deref();
    let request = StageRequest { id, provider, godot_dir, extensions, overlay: &overlay, demand };
    let mut host = stage(project, engine, &request, &staging.scratch.directory("gdscript")?)?;
    (host.mode, host.display) = (kind.mode, kind.display);
    Ok(host)
}

fn has_file(suites: &[&Suite], path: &str) -> bool {
    suites.iter().flat_map(|suite| suite.files()).any(|file| file == path)
}

/// Makes each suite a file of the staged project's own, so that a later round can replace it whether or not it then
/// needs rewriting.
fn own_files(project: &Project, suites: &[&Suite], overlay: &mut Overlay) {
    let Some(dir) = &project.godot_dir else { return };
    for suite in suites.iter().filter(|suite| suite.hosted_by.is_none()) {
        if !overlay.contains_key(&suite.path) {
            overlay.extend(read_rewritable(&dir.join(file_of(&suite.path))).map(|text| (suite.path.clone(), text)));
        }
    }
}

fn read_mutated(project: &Project, file: &str) -> Result<(String, String)> {
    let dir = project.require_godot_dir()?;
    let starts = [&real_path(".")?, &project.root, dir];
    let found = starts.iter().map(|start| resolve(file, dir, start)).find(|path| path.is_file());
    let found = found.with_context(|| format!("--mutate: there is no file {file}"))?;
    let path = res_path(&found, dir).filter(|path| path.ends_with(".gd"));
    let path = path.with_context(|| format!("--mutate takes a .gd file of the project in {dir}, not {file}"))?;
    Ok((path, read_rewritable(&found).with_context(|| format!("cannot read {found} as UTF-8"))?))
}
