//! GDScript, as the pipeline sees it. There is nothing to compile: its build is the text that a run puts in place of
//! the project's scripts.

use anyhow::{Context, Result};
use camino::Utf8PathBuf;

use super::coverage::{Instrumented, counted_files};
use super::{HOST, SUITE_SUFFIXES, external, finder, mutants, rewrite};
use crate::host::coverage::Coverage;
use crate::host::disk::real_path;
use crate::host::engine::Engine;
use crate::host::godot::syntax::{Script, read_rewritable};
use crate::host::godot::{res_path, resolve};
use crate::host::language::{Build, Language, Staging};
use crate::host::project::Project;
use crate::host::stage::{Demand, Overlay, StageRequest, stage};
use crate::model::census::Census;
use crate::model::embedded;
use crate::model::host::Host;
use crate::model::mutants::Mutation;
use crate::model::options::BuildOptions;
use crate::model::paths::file_of;
use crate::model::results::FileCoverage;
use crate::model::settings::Isolation;
use crate::model::suite::Suite;
use crate::model::test_case::{LanguageId, TestCase};

const MUTATION_PROVIDER: &str = "res://addons/gdextest/mutation_provider.gd";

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
        finder::find_tests(project, targets, census)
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
        if let (Some((path, source)), true) = (&self.mutated, staging.is_for_mutants) {
            return Ok(vec![stage_for_mutants(staging, engine, path, source)?]);
        }
        let mut host = stage_scripts(staging, engine, self.overlay.clone())?;
        self.counters.iter().for_each(|counters| counters.equip(&mut host));
        Ok(vec![host])
    }

    fn coverage(&self, coverage: &Coverage, _: &[&TestCase]) -> Result<Vec<FileCoverage>> {
        let (Some(counters), Some(dir)) = (&self.counters, &coverage.project.godot_dir) else { return Ok(Vec::new()) };
        let path = |file| coverage.project.relative(&dir.join(file)).to_owned();
        Ok(counters.totals()?.map(|(file, lines)| FileCoverage { path: path(file), lines }).collect())
    }

    fn mutation(&self) -> Result<Option<Mutation>> {
        let (Some((path, source)), Some(counters)) = (self.mutated.clone(), &self.counters) else { return Ok(None) };
        let mutants = mutants::all(&Script::parse(&source));
        Ok(Some(Mutation { path, source, mutants, steps: counters.steps()? }))
    }
}

fn stage_scripts(staging: &Staging, engine: &Engine, mut overlay: Overlay) -> Result<Host> {
    let Staging { project, options, extensions, .. } = *staging;
    let suites: Vec<&Suite> = staging.selected_suites.iter().copied().filter(|suite| suite.host == HOST).collect();
    if !options.no_rewrite {
        rewrite::rewrite_suites(project, &suites, &mut overlay);
    }
    let demand = staging.imports(if extensions.is_empty() { Demand::ForScripts } else { Demand::Everything });
    let request =
        StageRequest { id: HOST, godot_dir: project.godot_dir.as_deref(), extensions, overlay: &overlay, demand };
    let mut host = stage(project, engine, &request, &staging.scratch.directory("gdscript")?)?;
    let config = &project.config.test;
    if config.snapshot {
        let engines = |suite: &&Suite| if config.isolation == Isolation::Test { suite.tests.len() } else { 1 };
        host.options.insert("suites".into(), (suites.iter().map(engines).sum::<usize>() * options.repeat).into());
    }
    Ok(host)
}

fn stage_for_mutants(staging: &Staging, engine: &Engine, path: &str, source: &str) -> Result<Host> {
    // Being in the overlay makes the script a file of the staged project's own, which the tool may write to.
    let provider = embedded::text("templates/mutate/provider.gd").into();
    let mut host =
        stage_scripts(staging, engine, [(path.into(), source.into()), (MUTATION_PROVIDER.into(), provider)].into())?;
    host.options.insert("provider".into(), MUTATION_PROVIDER.into());
    host.options.insert("mutated_script".into(), path.into());
    // As in CI, a missing snapshot is not written: it would hold the mutant's result.
    host.options.insert("ci".into(), true.into());
    // However few the suites, the engine is cloned many times.
    host.options.insert("suites".into(), u16::MAX.into());
    Ok(host)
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
