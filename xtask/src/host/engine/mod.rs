//! Finds the Godot binary, or installs one.

mod debian;
mod discover;
mod install;
mod official;
mod private_home;
mod probe;
pub mod several;
mod wanted;
#[cfg(any(windows, test))]
mod windows_proxy;

use std::fs::File;
use std::process::{Command, ExitStatus};
use std::time::Duration;

use anyhow::{Context, Result, bail, ensure};
use camino::{Utf8Path, Utf8PathBuf};

pub use self::install::install;
pub use self::private_home::hermetic_environment;
pub use self::wanted::Wanted;
use super::godot::Features;
use super::project::Project;
use crate::model::status;
use crate::model::version::{Version, VersionSpec};

#[derive(Clone, Debug)]
pub struct Engine {
    /// Absolute.
    pub path: Utf8PathBuf,
    pub version: Version,
    /// The line that `--version` prints, such as `4.5.stable.mono.official.876b29033`.
    pub build: String,
    /// What it needs in order to load the project's libraries, such as a sanitizer's runtime.
    pub environment: Vec<(String, String)>,
}

impl Engine {
    /// The tags by which this engine chooses a manifest's library.
    pub fn features(&self) -> Features {
        if self.is_double() { Features::host().with_double_precision() } else { Features::host() }
    }

    /// Whether it was built with `precision=double`.
    pub fn is_double(&self) -> bool {
        self.build.split('.').any(|part| part == "double")
    }

    /// Whether it runs C#.
    pub fn has_dotnet(&self) -> bool {
        self.build.split('.').any(|part| part == "mono")
    }

    /// Runs the engine with its user data in `home`. None if it had to be killed after `limit`.
    pub fn run_headless(
        &self,
        args: &[&str],
        home: &Utf8Path,
        log: &File,
        limit: Duration,
    ) -> Result<Option<ExitStatus>> {
        let mut command = Command::new(&self.path);
        command.arg("--headless").args(args).stdout(log.try_clone()?).stderr(log.try_clone()?);
        command.envs(self.environment.iter().cloned()).envs(hermetic_environment(home));
        super::process::run_with_timeout(&mut command, limit)
    }
}

pub enum Search {
    Found(Engine),
    /// Says what was searched.
    Missing(String),
}

/// Of several engines, this is the oldest, which is the one that a build has to fit.
pub fn find_or_install(project: &Project) -> Result<Engine> {
    if let requests @ [_, _, ..] = &several::requests(project)[..] {
        let engines = requests.iter().map(|request| find_or_install(&several::only(project, request)));
        return engines.collect::<Result<_>>().map(oldest);
    }
    let wanted = Wanted::by(project);
    match find(project)? {
        Search::Found(engine) => Ok(engine),
        Search::Missing(searched) if project.config.offline => {
            bail!("{searched}\nName one with --godot, or go online and run `gdextest install-godot`.")
        }
        Search::Missing(searched) => {
            status::note(format_args!("found no Godot {wanted}, so one is installed now (--offline prevents this)"));
            install(&wanted, &project.config.godot_source)
                .map_err(|error| anyhow::anyhow!("{error:#}\n{searched}\nName an engine with --godot."))
        }
    }
}

/// An engine that the user named must work: only without one does the search start.
pub fn find(project: &Project) -> Result<Search> {
    if let requests @ [_, _, ..] = &several::requests(project)[..] {
        let mut engines = Vec::new();
        for request in requests {
            match find(&several::only(project, request))? {
                Search::Found(engine) => engines.push(engine),
                missing => return Ok(missing),
            }
        }
        return Ok(Search::Found(oldest(engines)));
    }
    let wanted = Wanted::by(project);
    let Some((origin, name, base)) = named(project) else {
        return Ok(discover::search(&project.root, &wanted));
    };
    let engine = open(&name, base).with_context(|| format!("{origin} names no working engine"))?;
    let Engine { path, version, .. } = &engine;
    // `GODOT` and the like name one engine, which cannot be each of several versions.
    if several::oldest_version(project).is_some() && !wanted.accepts(*version) {
        return Ok(discover::search(&project.root, &wanted));
    }
    ensure!(
        wanted.is_new_enough(*version),
        "{origin}: {path} is Godot {version}; {} or later is needed",
        wanted.minimum
    );
    if !wanted.accepts(*version) {
        let mismatch = format!("{origin}: {path} is Godot {version}, but `godot_version` is {wanted}");
        ensure!(!project.godot_flags.is_empty(), "{mismatch}; remove one of them, or override both with --godot");
        status::warning_once(mismatch);
    }
    Ok(Search::Found(engine))
}

fn oldest(engines: Vec<Engine>) -> Engine {
    engines.into_iter().min_by_key(|engine| engine.version).expect("there are several")
}

/// Where the strongest setting comes from, its value, and the directory that a relative path starts at.
fn named(project: &Project) -> Option<(&'static str, String, &Utf8Path)> {
    let here = Utf8Path::new(".");
    let variable = |name| (name, std::env::var(name).ok(), here);
    let settings = [
        ("--godot", project.godot_flags.iter().find(|flag| flag.parse::<VersionSpec>().is_err()).cloned(), here),
        variable("GDEXTEST_GODOT"),
        variable("GODOT_EXE"),
        ("`godot_exe` in the config", project.config.test.godot_exe.clone(), &project.root),
        ("`godot` in the config", project.config.godot.clone(), &project.root),
        variable("GODOT"),
        variable("GODOT_BIN"),
        variable("GODOT4_BIN"),
    ];
    settings.into_iter().find_map(|(origin, name, base)| Some((origin, name.filter(|name| !name.is_empty())?, base)))
}

fn open(name: &str, base: &Utf8Path) -> Result<Engine> {
    let on_path = if name.contains(['/', '\\']) { None } else { discover::on_path(name) };
    let in_home = || Some(discover::home()?.join(name.strip_prefix("~/")?));
    let path = camino::absolute_utf8(on_path.or_else(in_home).unwrap_or_else(|| base.join(name)))?;
    probe::identify(&path)
}
