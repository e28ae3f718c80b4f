//! `gdextest doctor`: checks the project and the machine, and builds nothing.

use anyhow::Result;
use camino::Utf8Path;

use super::{LANGUAGES, print};
use crate::host::engine::{self, Engine, Search, Wanted};
use crate::host::godot::{ConfigFile, Features, Manifest, find_manifests};
use crate::host::project::Project;
use crate::model::census::Obstacle;
use crate::model::diagnosis::{Check, Mark};
use crate::model::exit::Exit;
use crate::model::options::ProjectOptions;
use crate::model::settings::HostMode;
use crate::pipeline::census;

pub fn run(project: &ProjectOptions) -> Result<Exit> {
    match Project::find(project) {
        Ok(project) => examine(&project),
        Err(error) => conclude(vec![Check::failed("configuration", error)]),
    }
}

pub fn examine(project: &Project) -> Result<Exit> {
    let files: Vec<_> = project.config_files.iter().map(|path| project.relative(path).into_string()).collect();
    let mode = match project.config.host.mode {
        Some(HostMode::Runtime) => "runtime",
        Some(HostMode::Editor) => "editor",
        None => "runtime, unless the C++ tests need the editor",
    };
    let (search, framework) = (engine::find(project), project.framework_dir());
    let mut checks = vec![
        Check::fact("project root", &project.root),
        framework.map_or_else(|error| Check::failed("framework", error), |dir| Check::fact("framework", dir)),
        Check::fact("host mode", mode),
        Check::ok("configuration", if files.is_empty() { "defaults".into() } else { files.join(", ") }),
        check_engine(project, &search),
    ];
    let engine = if let Ok(Search::Found(engine)) = &search { Some(engine) } else { None };
    checks.extend(LANGUAGES.iter().flat_map(|language| language.diagnose(project, engine)));
    checks.extend(check_godot_project(project, engine));
    checks.extend(check_census(project));
    conclude(checks)
}

fn conclude(mut checks: Vec<Check>) -> Result<Exit> {
    checks.sort_by_key(|check| check.mark != Mark::Fact);
    print(format_args!("gdextest doctor\n{}", checks.iter().map(Check::to_string).collect::<String>()))?;
    Ok(if checks.iter().any(|check| check.mark == Mark::Failed) { Exit::Error } else { Exit::Green })
}

fn check_engine(project: &Project, search: &Result<Search>) -> Check {
    match search {
        Ok(Search::Found(engine)) => Check::ok("Godot", format_args!("{} ({})", engine.path, engine.build)),
        Ok(Search::Missing(searched)) => {
            let release = Wanted::by(project).release();
            let advice = format!(
                "If you have one elsewhere, set GODOT to its path.\n\
                 A run installs Godot {release} unless it is offline, and so does `gdextest install-godot`."
            );
            Check::failed("Godot", format_args!("{searched}\n{advice}"))
        }
        Err(error) => Check::failed("Godot", error),
    }
}

fn check_godot_project(project: &Project, engine: Option<&Engine>) -> Vec<Check> {
    let dir = match project.require_godot_dir() {
        Ok(dir) => dir,
        Err(error) => return vec![Check::note("Godot project", error)],
    };
    let settings = ConfigFile::read(&dir.join("project.godot"));
    let mut checks =
        vec![settings.map_or_else(|error| Check::failed("Godot project", error), |_| Check::ok("Godot project", dir))];
    for path in find_manifests(dir) {
        let manifest = Manifest::read(&path).and_then(|manifest| manifest.entry_symbol().map(drop).and(Ok(manifest)));
        checks.push(match manifest {
            Ok(manifest) => check_manifest(project, dir, &manifest, engine),
            Err(error) => Check::failed("manifest", error),
        });
    }
    checks
}

/// Nothing here fails, because it stops only the runs that need this extension.
fn check_manifest(project: &Project, dir: &Utf8Path, manifest: &Manifest, engine: Option<&Engine>) -> Check {
    let name = project.relative(&manifest.path);
    if let Some(warning) = manifest.hash_warning() {
        return Check::warning("manifest", warning);
    }
    if let Some(engine) = engine
        && let Some((key, bound)) = manifest.bounds_that_exclude(engine.version).next()
    {
        return Check::warning(
            "manifest",
            format_args!("{name} has {key} = {bound}, so Godot {} refuses it", engine.version),
        );
    }
    match manifest.library(&engine.map_or_else(Features::host, Engine::features), dir) {
        Some(library) if library.path.exists() => Check::ok("manifest", name),
        Some(library) => {
            let library = project.relative(&library.path);
            Check::note(
                "manifest",
                format_args!(
                    "{name} names {library}, which is not built; a run builds it if the project has its sources"
                ),
            )
        }
        None => Check::note("manifest", format_args!("{name} names no library for this machine")),
    }
}

fn check_census(project: &Project) -> Vec<Check> {
    let census = match census::take(LANGUAGES, project, &[], &Default::default()) {
        Ok(census) => census,
        Err(error) => return vec![Check::failed("tests", error)],
    };
    let mut checks =
        Vec::from_iter(census.passed_over_lines().into_iter().map(|line| Check::note("other tests", line)));
    let (files, tests) = (census.suites.len(), census.suites.iter().map(|suite| suite.tests.len()).sum::<usize>());
    if files > 0 {
        checks.push(Check::ok("GDScript suites", format_args!("files: {files}, tests: {tests}")));
    } else if project.godot_dir.is_some() {
        let patterns = project.config.test.include.join(", ");
        checks.push(Check::note("GDScript suites", format_args!("none match {patterns}")));
    }
    for sighting in &census.sightings {
        // Only a build can tell about these.
        if !matches!(sighting.obstacle, Obstacle::NotCompiled | Obstacle::CrateNotLinked(_)) {
            checks.push(Check::warning("left out", sighting));
        }
    }
    checks
}
