//! Asks the project's own build system how it compiles, without letting it compile.

mod cmake;
mod description;
mod plain;
mod scons;

use std::collections::BTreeSet;

use anyhow::{Context as _, Result};
use camino::{Utf8Path, Utf8PathBuf};
use serde::{Deserialize, Serialize};

use super::context::Context;
use super::digest::{self, Digest};
use super::ledger::{Aspect, Ledger};
use super::sources::{self, Scanner};
use super::{stamp, store};
use crate::config::BuildSystem;
use crate::project::Project;
pub use description::*;
pub use plain::COMPILERS;
pub use scons::{find_sconstruct, is_wired};

const CMAKE_FILE: &str = "CMakeLists.txt";

#[derive(Debug, Serialize)]
pub struct Request {
    /// Each `name=value`.
    pub arguments: Vec<String>,
    /// The SCons that asks builds generated sources and the project's own libraries itself.
    pub is_for_scons: bool,
}

impl Request {
    pub fn for_tool(project: &Project) -> Request {
        Request { arguments: project.config.build.args.clone(), is_for_scons: false }
    }
}

/// What a build system answers.
#[derive(Default, Deserialize)]
struct Answer {
    description: Description,
    /// What it looked at.
    inputs: Vec<(Aspect, String)>,
    /// The files that it wrote.
    outputs: Vec<String>,
    /// Why the same inputs may give another answer next time.
    unrepeatable: Option<String>,
}

#[derive(Serialize, Deserialize)]
struct Cached {
    key: Digest,
    observations: Vec<(Aspect, String, Digest)>,
    unrepeatable: Option<String>,
    description: Description,
}

/// False for a project that needs no compiler. Starts no program and writes nothing.
pub fn has_work(project: &Project, ledger: &Ledger, needs_extension: bool) -> Result<bool> {
    let script = find_build_file(project, ledger)?.map(|(_, path)| ledger.text(&path));
    if project.config.tests.sources.is_some() || script.as_deref().is_some_and(is_wired) {
        return Ok(true);
    }
    if !default_suites(project, ledger, &mut Scanner::new(ledger))?.is_empty() {
        return Ok(true);
    }
    if !needs_extension {
        return Ok(false);
    }
    match script {
        Some(script) => {
            let script = script.to_lowercase();
            Ok(["godot", "gdextension"].iter().any(|word| script.contains(word))
                || ["sconscript", "add_subdirectory", "shared"].iter().any(|word| script.contains(word))
                    && !super::manifests::all(project).is_empty())
        }
        None => plain::has_extension(project, ledger),
    }
}

/// The files in `tests/`, if any uses gdextest, without those that are written for another framework.
pub fn default_suites(project: &Project, ledger: &Ledger, scanner: &mut Scanner) -> Result<BTreeSet<Utf8PathBuf>> {
    let mut files = sources::matching(project, ledger, sources::DEFAULT_SUITES)?;
    let include_dirs = ["tests", "src", "include", ""].map(|dir| project.root.join(dir));
    let mut has_suite = false;
    files.retain(|file| {
        let mentions = scanner.mentions(file, &include_dirs);
        has_suite |= mentions.gdextest;
        mentions.gdextest || !mentions.other_framework
    });
    Ok(if has_suite { files } else { BTreeSet::new() })
}

pub fn find_build_file(project: &Project, ledger: &Ledger) -> Result<Option<(BuildSystem, Utf8PathBuf)>> {
    let scons = find_sconstruct(&project.root, ledger).map(|path| (BuildSystem::Scons, path));
    let cmake = Some((BuildSystem::Cmake, project.root.join(CMAKE_FILE))).filter(|(_, path)| ledger.is_file(path));
    let missing = |file: &str| format!("`system` in [gdextest.build] asks for {file}, but {} has none", project.root);
    Ok(match project.config.build.system {
        Some(BuildSystem::Scons) => Some(scons.with_context(|| missing("an SConstruct"))?),
        Some(BuildSystem::Cmake) => Some(cmake.with_context(|| missing("a CMakeLists.txt"))?),
        Some(BuildSystem::None) => None,
        None if cmake.is_some() && which::which("scons").is_err() => cmake,
        None => scons.or(cmake),
    })
}

pub fn describe(context: &Context, request: &Request) -> Result<Description> {
    let found = match find_sconstruct(context.root(), &context.ledger) {
        Some(script) if request.is_for_scons => Some((BuildSystem::Scons, script)),
        _ => find_build_file(context.project, &context.ledger)?,
    };
    let asked = match found {
        Some((BuildSystem::Scons, script)) => Some(cached(context, request, &script, scons::ask)?),
        Some((_, script)) => {
            let description = cached(context, request, &script, cmake::ask)?;
            cmake::build_prerequisites(context, &description.cmake_prerequisites)?;
            Some(description)
        }
        None => None,
    };
    // Running a build system makes the ledger forget which build files exist.
    find_build_file(context.project, &context.ledger)?;
    match asked {
        Some(description) if !description.targets.is_empty() || description.test_environment.is_some() => {
            Ok(description)
        }
        other => Ok(Description { exports: other.and_then(|other| other.exports), ..plain::describe(context)? }),
    }
}

/// Gets the build file and an empty directory.
type Ask = fn(&Context, &Request, &Utf8Path, &Utf8Path) -> Result<Answer>;

fn cached(context: &Context, request: &Request, script: &Utf8Path, ask: Ask) -> Result<Description> {
    let ledger = &context.ledger;
    let file = context.dir.join(if request.is_for_scons { "probe-for-scons.json" } else { "probe.json" });
    let key = digest::of_value((
        request,
        script,
        context.args.release && script.ends_with(CMAKE_FILE),
        env!("GDEXTEST_EMBEDDED_HASH"),
    ));
    let reason = match store::read_json::<Cached>(&file) {
        None => "it was not read before".to_owned(),
        Some(cached) if cached.key != key => "the build arguments or gdextest changed".to_owned(),
        Some(Cached { unrepeatable: Some(reason), .. }) => reason,
        Some(cached) => {
            match cached.observations.iter().find(|(aspect, name, old)| ledger.observe(*aspect, name) != *old) {
                Some((_, name, _)) => format!("{} changed", context.project.relative(Utf8Path::new(name))),
                None => return Ok(cached.description),
            }
        }
    };
    context.announce("reading the project's build", format_args!("read {}", context.project.relative(script)), &reason);

    let scratch = context.scratch()?;
    let start = stamp::now(scratch.path())?;
    let Answer { description, inputs, outputs, mut unrepeatable } =
        ask(context, request, script, scratch.path().try_into()?)?;
    ledger.forget();
    let mut observations = Vec::new();
    for (aspect, name) in inputs {
        match ledger.observe_as_of(start, aspect, &name) {
            Some(digest) => observations.push((aspect, name, digest)),
            None => unrepeatable = Some(format!("{name} changed while the build was read")),
        }
    }
    observations
        .extend(outputs.into_iter().map(|name| (Aspect::Contents, name.clone(), ledger.contents(name.as_ref()))));
    if unrepeatable.is_some() {
        ledger.mark_unrepeatable();
    }
    let cached = Cached { key, observations, unrepeatable, description };
    store::write_atomically(&file, serde_json::to_vec(&cached)?)?;
    Ok(cached.description)
}
