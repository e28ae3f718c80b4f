//! `gdextest doctor`: checks the project and the machine, and builds nothing.

use std::fmt::{self, Display};

use anyhow::Result;

use super::print;
use crate::census::{Census, Obstacle};
use crate::config::HostMode;
use crate::engine::{self, EngineArgs, Search, Wanted};
use crate::exit::Exit;
use crate::godot::{ConfigFile, Manifest, find_manifests};
use crate::project::{Project, ProjectArgs};

#[derive(clap::Args, Debug)]
pub struct DoctorArgs {
    #[command(flatten)]
    pub engine: EngineArgs,
}

#[derive(Clone, Debug)]
pub struct Check {
    mark: Mark,
    label: String,
    detail: String,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
enum Mark {
    /// Printed above the checks.
    Fact,
    Ok,
    Note,
    Warning,
    Failed,
}

impl Check {
    /// A `label: detail` line of the heading.
    pub fn fact(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Fact, label, detail)
    }

    pub fn ok(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Ok, label, detail)
    }

    pub fn note(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Note, label, detail)
    }

    /// Looks like a failure, but leaves the exit code alone.
    pub fn warning(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Warning, label, detail)
    }

    pub fn failed(label: impl Display, detail: impl Display) -> Check {
        Check::new(Mark::Failed, label, detail)
    }

    fn new(mark: Mark, label: impl Display, detail: impl Display) -> Check {
        Check { mark, label: label.to_string(), detail: format!("{detail:#}") }
    }
}

impl Display for Check {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let mark = match self.mark {
            Mark::Fact => "",
            Mark::Ok => "[ok] ",
            Mark::Note => "[..] ",
            Mark::Warning | Mark::Failed => "[!!] ",
        };
        writeln!(f, "{mark}{}: {}", self.label, self.detail.replace('\n', "\n     "))
    }
}

pub fn run(project: &ProjectArgs, args: &DoctorArgs) -> Result<Exit> {
    match Project::find(project) {
        Ok(project) => examine(&project, &args.engine),
        Err(error) => conclude(vec![Check::failed("configuration", error)]),
    }
}

pub fn examine(project: &Project, engine: &EngineArgs) -> Result<Exit> {
    let files: Vec<_> = project.config_files.iter().map(|path| project.relative(path).as_str()).collect();
    let mode = match project.config.host.mode {
        Some(HostMode::Runtime) => "runtime",
        Some(HostMode::Editor) => "editor",
        None => "runtime, unless the entry needs the editor",
    };
    let search = engine::find(project, engine);
    let mut checks = vec![
        Check::fact("project root", &project.root),
        project
            .framework_dir()
            .map_or_else(|error| Check::failed("framework", error), |dir| Check::fact("framework", dir)),
        Check::fact("host mode", mode),
        Check::ok("configuration", if files.is_empty() { "defaults".into() } else { files.join(", ") }),
        check_engine(project, &search),
    ];
    let engine = if let Ok(Search::Found(engine)) = &search { Some(engine) } else { None };
    checks.extend(crate::cpp::diagnose(project));
    checks.extend(crate::rust::diagnose(project, engine));
    checks.extend(check_godot_project(project));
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
            Check::failed("Godot", format_args!("{searched}\n`gdextest install-godot` installs {release}."))
        }
        Err(error) => Check::failed("Godot", error),
    }
}

fn check_godot_project(project: &Project) -> Vec<Check> {
    let dir = match project.require_godot_dir() {
        Ok(dir) => dir,
        Err(error) => return vec![Check::note("Godot project", error)],
    };
    let settings = ConfigFile::read(&dir.join("project.godot"));
    let mut checks =
        vec![settings.map_or_else(|error| Check::failed("Godot project", error), |_| Check::ok("Godot project", dir))];
    for path in find_manifests(dir) {
        let manifest = Manifest::read(&path).and_then(|manifest| manifest.entry_symbol().map(drop).and(Ok(manifest)));
        checks.push(match manifest.map(|manifest| manifest.hash_warning()) {
            Ok(None) => Check::ok("manifest", project.relative(&path)),
            Ok(Some(warning)) => Check::warning("manifest", warning),
            Err(error) => Check::failed("manifest", error),
        });
    }
    checks
}

fn check_census(project: &Project) -> Vec<Check> {
    let census = match Census::take(project, &[], &[]) {
        Ok(census) => census,
        Err(error) => return vec![Check::failed("GDScript suites", error)],
    };
    let mut checks = Vec::from_iter(census.passed_over_line().map(|line| Check::note("other tests", line)));
    let (files, tests) = (census.suites.len(), census.suites.iter().map(|suite| suite.tests.len()).sum::<usize>());
    if files > 0 {
        checks.push(Check::ok("GDScript suites", format_args!("files: {files}, tests: {tests}")));
    } else if project.godot_dir.is_some() {
        checks.push(Check::note(
            "GDScript suites",
            format_args!("none match {}", project.config.test.include.join(", ")),
        ));
    }
    for sighting in &census.sightings {
        // Only a build can tell about these.
        if !matches!(sighting.obstacle, Obstacle::NotCompiled | Obstacle::CrateNotLinked(_)) {
            checks.push(Check::warning("left out", sighting));
        }
    }
    checks
}
